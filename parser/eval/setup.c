/* A file's own film, camera or integrator replaces those of the files that it includes, wherever
 * the include stands. So offers are only gathered while a file runs, and are judged when it ends.
 */
#include "parser/eval/evaluator.h"

static const char *const setup_names[SETUP_COUNT] = {"film", "camera", "integrator"};

SetupKind setup_kind(NodeClass class)
{
    switch (class) {
    case CLASS_FILM:
        return SETUP_FILM;
    case CLASS_CAMERA:
        return SETUP_CAMERA;
    case CLASS_INTEGRATOR:
        return SETUP_INTEGRATOR;
    default:
        return SETUP_COUNT;
    }
}

static _Noreturn void fail_second(Evaluator *evaluator, SetupKind kind, Offers offers)
{
    Diagnostics *diagnostics = diagnostics_of(evaluator);
    const char *name = setup_names[kind];
    error_at(diagnostics, offers.second->place, "a scene has one %s, and this is a second", name);
    if (offers.first->place.span.start == offers.second->place.span.start) {
        hint_at(diagnostics, offers.first->place.span, "the first is this one too, placed twice");
    } else {
        note_at(diagnostics, offers.first->place.span, "the first %s is here", name);
    }
    stop(evaluator);
}

static void add_offer(Offers *offers, const Node *node)
{
    if (!offers->first) {
        offers->first = node;
    } else if (!offers->second) {
        offers->second = node;
    }
}

static void offer(Evaluator *evaluator, SetupKind kind, const Node *node)
{
    FileRun *run = evaluator->file;
    bool is_own = sources_find(&evaluator->program->sources, node->place.span.start) == run->source;
    Offers *offers = &run->offers[kind][is_own ? RANK_OWN : RANK_BORROWED];
    add_offer(offers, node);
    if (is_own && offers->second) {
        fail_second(evaluator, kind, *offers);
    }
}

void offer_setup(Evaluator *evaluator, Span span, const Node *node)
{
    spend_steps(evaluator, span, 2);
    if (!node->leads_to_setup) {
        return;
    }
    SetupKind kind = setup_kind(node_class(node));
    NodeList children = node_children(node);
    if (kind != SETUP_COUNT) {
        offer(evaluator, kind, node);
    } else if (node_is_set(node, PROP_OF)) {
        offer_setup(evaluator, span, node_node(node, PROP_OF));
    }
    for (size_t i = 0; i < children.count; i++) {
        offer_setup(evaluator, span, children.items[i]);
    }
}

static Offers best_offers(const FileRun *run, SetupKind kind)
{
    Rank rank = RANK_OWN;
    while (rank < RANK_INCLUDED && !run->offers[kind][rank].first) {
        rank++;
    }
    return run->offers[kind][rank];
}

void finish_setup(Evaluator *evaluator, const FileRun *run)
{
    for (SetupKind kind = 0; kind < SETUP_COUNT; kind++) {
        Offers best = best_offers(run, kind);
        if (run->includer) {
            add_offer(&run->includer->offers[kind][RANK_INCLUDED], best.first);
            add_offer(&run->includer->offers[kind][RANK_INCLUDED], best.second);
        } else if (best.second) {
            fail_second(evaluator, kind, best);
        } else {
            evaluator->result->setup[kind] = best.first;
        }
    }
}
