/* The functions that every scene has. */
#pragma once

#include "parser/eval/evaluator.h"

typedef struct {
    Evaluator *evaluator;
    const Builtin *builtin;
    const Ast *ast;
    const Value *arguments; /* as many as the built-in allows */
    uint32_t count;
} BuiltinCall;

struct Builtin {
    const char *name;
    const char *parameters; /* for messages */
    uint32_t fewest;
    uint32_t most;
    Value (*run)(const BuiltinCall *call);
    double (*formula)(const double *operands); /* if it works per component */
};

#define ANY_NUMBER UINT32_MAX

/* Each table ends with a row that has no name. */
extern const Builtin math_builtins[];
extern const Builtin list_builtins[];
extern const Builtin text_builtins[];
extern const Builtin noise_builtins[];
extern const Builtin color_builtins[];

/* All those tables, and then NULL. */
extern const Builtin *const builtin_tables[];

/* Binds the functions, `pi`, `frame` and `time`, as names that a scene may shadow. */
void bind_builtins(Evaluator *evaluator, int frame, double time);

/* Argument checks. Each reports an error at an argument of the wrong type. */
_Noreturn void reject_argument(const BuiltinCall *call, uint32_t index, const char *wanted);
double number_argument(const BuiltinCall *call, uint32_t index);
Value list_argument(const BuiltinCall *call, uint32_t index);

/* Two or three numbers, or one that stands for three. Gives how many; a missing z is 0. */
uint32_t vector_argument(const BuiltinCall *call, uint32_t index, double vector[3]);
