/* Names that mean one thing in C, and could mean another in C++ or to the respelling. */
#include "record.h"

#define PACKED __attribute__((packed))
#define NAMED(stem) stem##_kind
#define DECLARE(name) enum name##_kind { name##_first = 3 }
#define SHIFTED(global, by) (global + by)
#define DEFINE(kernel) static void kernel(int *to) { *to += 100; }

enum sign { MINUS = -1, PLUS = 1 };
typedef enum length { SHORT, LONG = 1000 } length_t;
enum PACKED floor { GROUND, ROOF };
enum NAMED(cell) { EMPTY, FULL };
DECLARE(face);
#define NOTHING
#define ALIGNED(n) __attribute__((aligned(n)))
typedef struct PACKED { char c; int i; } tight;
typedef struct NOTHING { char c; } small;
typedef union NOTHING { short s; } medium;
struct ALIGNED(32) step { struct step *next; };
DEFINE(raise)

static enum sign sign_of(float x)
{
    return x < 0 ? MINUS : PLUS;
}

static int ends(const int row[static 2], int more[const restrict static 1])
{
    return row[0] - row[1] * *more;
}

kernel void check(PARAMETERS, local int *first, local long *second)
{
    BEGIN;
    float x = item * 1.25f - 9;
    enum round { DOWN, UP = 64 } const way = UP;
    enum floor storey = ROOF;
    enum cell_kind cell = FULL;
    enum NAMED(face) face = face_first;
    length_t size = LONG;
    REAL(sign(x));
    REAL(length(x));
    REAL(floor(x));
    REAL(round(x));
    INT(sign_of(x) + (int)(way + storey + cell + face + size) + (int)sizeof(enum floor));
    REAL(step(0.5f, x));
    INT(sizeof(tight) + 10 * sizeof(small) + 100 * sizeof(medium) + 1000 * sizeof(struct step));
    int row[7];
    {
        struct row { char c; };
        union small { long l; };
        INT(sizeof(row) + 100 * sizeof(struct row) + 1000 * sizeof(small));
    }
    INT(SHIFTED(item, 1));
    row[0] = 3, row[1] = item;
    INT(ends(row, &item));
    raise(&item);
    INT(item);
}
