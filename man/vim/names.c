/* Prints the end of syntax.vim: the names of the node types, properties and built-in functions. */
#include <stdio.h>

#include "parser/builtins/builtins.h"
#include "src/description/node_table.h"

static void print_rule(const char *group, const char *name, const char *follower)
{
    printf("syntax match %s /\\v<%s\\ze\\s*%s/\n", group, name, follower);
}

int main(void)
{
    for (NodeType type = 0; type < NODE_TYPE_COUNT; type++) {
        print_rule("scnNode", node_table[type].name, "\\_s*\\{");
    }
    for (Property property = PROP_NONE + 1; property < PROPERTY_COUNT; property++) {
        print_rule("scnProperty", property_name(property), "\\=\\=@!");
    }
    for (const Builtin *const *table = builtin_tables; *table; table++) {
        for (const Builtin *builtin = *table; builtin->name; builtin++) {
            print_rule("scnFunction", builtin->name, "\\(");
        }
    }
    return fflush(stdout) != 0;
}
