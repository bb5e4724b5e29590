/* The reader serves all groups in rounds. Each round sends its orders before it hears any answer,
 * so the leaders work in parallel. It ends every turn that it took, so the reader never waits for
 * another process while it holds a lock. */
#include "build/collective/collective.h"

#include "base/system.h"

/* Each costs two descriptors. Compiles past these go unlocked. */
enum { MOST_LOCKS = 32 };

typedef struct desk {
    kiln_asker *own;
    kiln_group *groups; /* those still open, by leader */
    size_t count;
} desk;

static kiln_bytes likeness_of(const kiln_proxy *proxy, kiln_arena *arena)
{
    const kiln_hash likeness = kiln_proxy_likeness(proxy);
    return kiln_copy_bytes(arena, (kiln_bytes){(const char *)&likeness, sizeof likeness});
}

/* Different recipes can have one key, and only one of them got the turn. Without memory for this,
 * the others take their own turns later. */
static void share_compiles(const desk *state)
{
    kiln_arena arena = {0};
    kiln_map compiled = {0};
    for (size_t i = 0; i < state->count; i++) {
        kiln_proxy *proxy = state->groups[i].proxy;
        if (proxy->is_compiled)
            kiln_map_set(&arena, &compiled, likeness_of(proxy, &arena), proxy);
    }
    for (size_t i = 0; compiled.count && i < state->count; i++) {
        kiln_proxy *proxy = state->groups[i].proxy;
        const kiln_proxy *same = proxy->need == KILN_NEED_TIME && proxy->job.has_key
                                     ? kiln_map_get(&compiled, likeness_of(proxy, &arena))
                                     : NULL;
        if (same && !arena.failed)
            kiln_proxy_follow(proxy, same);
    }
    kiln_arena_free(&arena);
}

/* Keys come first, lest one group's compile hold up another's probe. */
static bool have_keys(const desk *state)
{
    for (size_t i = 0; i < state->count; i++)
        if (!state->groups[i].proxy->job.has_key && kiln_job_ok(&state->groups[i].proxy->job))
            return false;
    return true;
}

/* Returns whether any group has an order. */
static bool find_needs(const desk *state)
{
    const bool is_for_keys = !have_keys(state);
    size_t turns = 0;
    bool has_orders = false;
    for (size_t i = 0; i < state->count; i++) {
        kiln_group *group = &state->groups[i];
        kiln_proxy *proxy = group->proxy;
        proxy->job.skips_lock = turns >= MOST_LOCKS;
        proxy->need = proxy->is_compiled ? KILN_NEED_NOTHING
                      : is_for_keys      ? kiln_job_make_key(&proxy->job)
                                         : kiln_job_next(&proxy->job);
        turns += proxy->job.turn.is_taken;
        group->has_order =
            is_for_keys ? proxy->need == KILN_NEED_PROBE : proxy->need != KILN_NEED_TIME;
        has_orders |= group->has_order;
    }
    return has_orders;
}

static void send_order(const desk *state, const kiln_group *group)
{
    kiln_arena arena = {0};
    const kiln_letter order = kiln_proxy_order(group->proxy, state->own->ferry, &arena);
    kiln_post_send(state->own->ferry, group->leader, &order);
    kiln_arena_free(&arena);
}

static kiln_letter await_answer(const desk *state, const kiln_group *group)
{
    kiln_asker *own = state->own;
    if (group->leader != KILN_READER)
        return kiln_post_receive(own->ferry, group->leader, &group->proxy->job.scratch);
    const kiln_letter order = kiln_proxy_order(group->proxy, own->ferry, &own->job->scratch);
    return kiln_asker_obey(own, &order);
}

static void play_round(desk *state)
{
    for (size_t i = 0; i < state->count; i++)
        if (state->groups[i].has_order && state->groups[i].leader != KILN_READER)
            send_order(state, &state->groups[i]);
    size_t still_open = 0;
    for (size_t i = 0; i < state->count; i++) {
        const kiln_group group = state->groups[i];
        if (group.has_order) {
            const kiln_letter answer = await_answer(state, &group);
            if (answer.kind == KILN_LETTER_FAREWELL) {
                kiln_proxy_end(group.proxy);
                continue;
            }
            kiln_proxy_hear(group.proxy, &answer);
        }
        state->groups[still_open++] = group;
    }
    state->count = still_open;
    share_compiles(state);
}

static void wait_for_turn(const desk *state)
{
    for (size_t i = 0; i < state->count; i++)
        if (state->groups[i].proxy->need == KILN_NEED_TIME) {
            kiln_sleep(kiln_turn_delay(&state->groups[i].proxy->job.turn));
            return;
        }
}

void kiln_serve_groups(kiln_asker *own, clkiln *kiln, kiln_group *groups, size_t count)
{
    desk state = {own, groups, count};
    for (size_t i = 0; i < count; i++) {
        kiln_proxy *proxy = groups[i].proxy;
        const kiln_letter request =
            groups[i].leader == KILN_READER
                ? own->request
                : kiln_post_receive(own->ferry, groups[i].leader, &proxy->job.arena);
        kiln_proxy_begin(proxy, kiln, &request);
    }
    while (state.count > 0) {
        if (find_needs(&state))
            play_round(&state);
        else
            wait_for_turn(&state);
    }
}
