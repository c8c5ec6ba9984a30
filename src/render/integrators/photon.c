/* Progressive photon mapping. Each sample sends out photons, sorts them into a grid, and traces one
 * camera path a pixel that gathers them. The samples share nothing, and the radius shrinks slowly
 * enough that both the bias and the variance vanish. Knaus and Zwicker, "Progressive Photon
 * Mapping: A Probabilistic Approach", 2011. */
#include "src/render/integrators/integrators.h"
#include "src/render/wavefront.h"

/* A sample is taken in equal parts, few enough in each that they cannot overfill the map or make
 * one gather long. */
enum { MAX_STORED = 1 << 24, MAX_PART_PHOTONS = 1 << 21 };

static uint64_t part_count(const PhotonSettings *settings, uint32_t bounces)
{
    uint64_t max_photons = min_word(MAX_STORED / bounces, MAX_PART_PHOTONS);
    return (settings->count + max_photons - 1) / max_photons;
}

static uint32_t photons_in_part(const PhotonSettings *settings, uint32_t bounces)
{
    uint64_t parts = part_count(settings, bounces);
    return (uint32_t)((settings->count + parts - 1) / parts);
}

void photon_map_allocate(Device *device, PhotonMap *map, const PhotonSettings *settings,
                         uint32_t bounces)
{
    uint32_t photons = photons_in_part(settings, bounces);
    size_t room = (size_t)photons * bounces;
    uint32_t buckets = 8;
    while (buckets < photons) {
        buckets *= 2;
    }
    map->bucket_mask = buckets - 1;
    map->stored = device_allocate(device, room * sizeof(Photon));
    map->sorted = device_allocate(device, room * sizeof(Photon));
    map->ranks = device_allocate(device, room * sizeof(uint32_t));
    map->counts = device_allocate(device, (buckets + 1) * sizeof(uint64_t));
    map->stored_count = device_allocate(device, sizeof(uint64_t));
}

void photon_map_release(Device *device, const PhotonMap *map)
{
    device_release(device, map->source_cdf);
    device_release(device, map->source_volume_stacks);
    device_release(device, map->stored);
    device_release(device, map->sorted);
    device_release(device, map->ranks);
    device_release(device, map->counts);
    device_release(device, map->stored_count);
}

/* The sampler treats the photons as the samples of one extra pixel, which stratifies them. */
static void trace_photons(Device *device, WaveSet *set, uint32_t count, uint32_t seed)
{
    uint32_t max_photons = device_tuning(device).batch_paths;
    WaveTeam team = team_begin(device, set, (count + max_photons - 1) / max_photons);
#pragma omp parallel for num_threads(team.size)
    for (uint32_t member = 0; member < team.size; member++) {
        Wave wave = team_wave(&team, member);
        wave.settings.seed = seed;
        /* Photons must meet shadowless shapes, to light them. */
        wave.scene.features &= ~(uint32_t)(FEATURE_LAYERS | FEATURE_SHADOWLESS);
        wave.lasers.emits_photons = true;
        wave.pixels = NULL;
        for (uint32_t batch = 0; team_take_batch(&team, &batch);) {
            uint32_t first = batch * max_photons;
            wave.batch = (Batch){NONE, 1, first, min_word(max_photons, count - first)};
            trace_wave(device, &wave, PATHS_PHOTON);
        }
    }
    team_end(device, &team);
}

static void build_map(Device *device, WaveSet *set, uint32_t count, uint32_t seed)
{
    const PhotonMap *map = &set->waves->photons;
    uint32_t buckets = map->bucket_mask + 1;
    device_zero(device, map->counts, buckets * sizeof(uint64_t));
    device_zero(device, map->stored_count, sizeof(uint64_t));
    trace_photons(device, set, count, seed);
    device_scan(device, map->counts, buckets);
    device_run_pass(device, PASS_SORT_PHOTONS, set->waves);
}

void photon_add_samples(Device *device, WaveSet *set, const PhotonSettings *settings, Batch work)
{
    PathSettings camera = set->waves->settings;
    uint64_t parts = part_count(settings, camera.max_bounces);
    uint32_t photons = photons_in_part(settings, camera.max_bounces);
    for (uint32_t sample = work.first_sample; sample < work.first_sample + work.sample_count;
         sample++) {
        /* The area falls as the cube root of the sample's number, which balances bias and variance.
         */
        float radius = settings->first_radius * (float)pow(sample + 1.0, -1.0 / 6);
        for (int i = 0; i < set->count; i++) {
            Wave *wave = &set->waves[i];
            wave->settings.weight = 1.0f / (float)parts;
            wave->settings.shared_time = sample + 1;
            wave->photons.radius = radius;
            wave->photons.unit_irradiance =
                settings->unit_power / (float)photons / (PI * square(radius));
        }
        if (set->waves->photons.source_volume_stacks &&
            (set->waves->scene.features & FEATURE_MOTION)) {
            device_run_pass(device, PASS_LOCATE_SOURCES, set->waves);
        }
        for (uint64_t part = 0; part < parts; part++) {
            build_map(device, set, photons,
                      hash_with(hash_with(camera.seed, sample), (uint32_t)part));
            for (int i = 0; i < set->count; i++) {
                set->waves[i].settings.ends_sample = part + 1 == parts;
            }
            path_add_samples(device, set, (Batch){work.first_pixel, work.pixel_count, sample, 1});
        }
    }
    for (int i = 0; i < set->count; i++) {
        set->waves[i].settings.shared_time = 0;
    }
}
