/* Declarations that C allows and C++ does not, and a kernel whose head comes in pieces. */
#include "record.h"

#define GROUP 8
#define JOIN(a, b) a##b
#define UNUSED __attribute__((unused))
#define KERNEL __kernel
#define shared __local
#define __device__
#define try(not) ((not) + 1)
#ifndef try
#error a macro's name changed
#endif

#ifdef NEVER
typedef size_t cursor;
#else
typedef __local int *cursor;
#endif
typedef local float row[GROUP];
typedef local int tally;

typedef struct {
    int this, operator;
    float2 public;
} class;
struct namespace { char friend; short template[3]; };
typedef volatile class shaky;
typedef enum { RED, GREEN, BLUE } colour;
enum side { LEFT = -1, RIGHT = 1 };

__device__ int and(int new, int delete) { return new & delete; }
__device__ int xor(class or) { return or.this ^ or.operator; }
static float norm(float y0) { return y0 * y0; }
static int peek(cursor at, cursor UNUSED *where) { return *at; }
static cursor after(cursor at) { return at + 1; }
static int bump(global int *unchanged) { return *unchanged + 1; }
static class fetch(volatile local class *from) { return *from; }

static global test_record *names(global test_record *out, int item)
{
    int threadIdx = item, blockDim = 3, typename = and(item, 6), x_new = 5;
    class virtual = {item, try(item), (float2)(1, 2)};
    struct namespace using = {1, {2, 3, 4}};
    INT(threadIdx + blockDim * typename + xor(virtual) + using.template[item % 3] + x_new);
    REAL(norm(virtual.public.y));
    using = (struct namespace){5, {item, 6, 7}};
    INT(using.friend + using.template[0]);
    colour paint = item % 2;
    paint++;
    enum side side = item & 2 ? -1 : RIGHT;
    side = -side;
    INT(paint + 10 * sizeof(colour) + 100 * (int)side);
    return out;
}

static global test_record *halves(global test_record *out, int item)
{
    int2 pair = (int2)(item, 2);
    pair.lo = 7;
    pair.odd += item;
    pair.hi++;
    pair.even <<= item;
    INTS(int, 2, pair);
    int8 wide = (int8)(0, 1, 2, 3, 4, 5, 6, 7) + item;
    wide.lo.x = wide.lo.y = -1;
    wide.hi.hi = pair;
    wide.odd.lo.hi *= 3;
    wide.s52.s1 -= 100;
    INTS(int, 2, wide.s01++);
    INTS(int, 8, wide);
    return out;
}

KERNEL void other(cursor at, shared int *more) { *at = *more; }

__attribute__((reqd_work_group_size(4, 2, 1)))
#ifdef NEVER
__attribute__((intel_reqd_sub_group_size(8)))
#endif
#ifdef NEVER
__kernel void
JOIN(un, used)
#else
#if GROUP > 4
__kernel void
JOIN(che, ck)
#else
kernel void small
#endif
#endif
    (global test_record *all_records, global const int *in,
#ifdef NEVER
     local int *more,
#endif
#ifdef NEVER
     global int *first,
#else
     cursor first,
#endif
     local long *second)
{
    BEGIN;
    out = halves(names(out, item), item);
    const int me = get_local_id(1) * 4 + get_local_id(0), next = (me + 1) % GROUP;
    row samples;
    tally total;
    shared class objects[GROUP];
    cursor mine = first + me, theirs = 0;
    theirs = (cursor)first + next;
    *mine = item;
    samples[me] = item / 2.0f;
    second[me] = -item;
    if (me == 0)
        total = 0;
    volatile local class *watched = objects;
    class own = {item, bump(in + 1), (float2)(item, 0.5f)};
    watched[me] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&total, item);
    barrier(CLK_LOCAL_MEM_FENCE);
    INT(peek(theirs, &mine) + 100 * *after(first) + 10000 * total + second[next]);
    REAL(samples[next]);

    class copy = watched[next];
    shaky twin = fetch(watched + next);
    INT(copy.this + 100 * xor(*watched) + 10000 * twin.operator);
    twin = *(volatile local class *)objects;
    copy = item & 1 ? twin : own;
    class both[2] = {watched[next], twin};
    INT(both[0].this + 100 * both[1].this);
    twin.public.yx = twin.public.xy;
    REALS(float, 2, copy.public + twin.public);

    /* GCC, which runs this on the host, binds no reference to a member under the attribute. */
#pragma pack(push, 1)
    struct { char tag; float4 v; int2 w; int n, lo; } tight[2] = {{0}, {0}}, *odd = tight + me % 2;
#pragma pack(pop)
    odd->v = (float4)(1, 2, 3, item);
    odd->w = odd->n = odd->lo = item;
    odd->v += odd->v.wzyx;
    odd->v.xz *= 3;
    odd->w.hi = odd->lo++ + 7;
    odd->n <<= me;
    odd->v[me % 4] += odd->v[3] / 2;
    odd->v.hi.x = odd->w[0]-- * 0.5f;
    odd->v.even.s0++;
    odd->w[1] <<= 33;
    INT(max(odd->w[me % 2], 5) + 100 * sizeof(odd->v[0]) + (me % 2)[tight].n);
    REALS(float, 4, odd->v); INTS(int, 2, odd->w++); INT(odd->w.lo); INT(odd->n); INT(odd->lo);
}
