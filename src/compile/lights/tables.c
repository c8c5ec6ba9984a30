#include "src/compile/lights/tables.h"

double build_guided_cdf(const double *weights, uint32_t count, float *entries)
{
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += weights[i];
    }
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        entries[i] = (float)(total > 0 ? sum / total : (double)i / count);
        sum += weights[i];
    }
    entries[count] = 1.0f;

    float *guide = entries + count + 1;
    for (uint32_t part = 0; part <= GUIDE_PARTS; part++) {
        float start = minf((float)part / GUIDE_PARTS, BELOW_ONE);
        guide[part] = (float)search_cdf(entries, count, start);
    }
    return total;
}

uint32_t add_light_tables(Scene *scene, SceneBuffer tables)
{
    uint32_t first_entry = 0;
    for (size_t i = 0; i < scene->light_tables.count; i++) {
        if (scene->light_tables.items[i].key == tables.key) {
            return first_entry;
        }
        first_entry += (uint32_t)(scene->light_tables.items[i].bytes / sizeof(float));
    }
    array_push(&scene->light_tables, tables);
    return first_entry;
}
