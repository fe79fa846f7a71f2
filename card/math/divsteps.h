/*
 * Inversion by Bernstein-Yang safegcd: division steps, in their half-delta form.
 *
 * (f, g) goes from (p, a) to (+-1, 0), while d a = f c and e a = g c modulo p. Thirty steps at a
 * time are worked out on the low limbs alone, and then applied to all four numbers as a matrix.
 *
 * A file that includes this one gets it for one odd p, by first defining DIVSTEPS_LIMBS.
 */
#ifndef MATH_DIVSTEPS_H
#define MATH_DIVSTEPS_H

#include "base/bytes.h"
#include "base/compiler.h"

#define BITS 30
#define LOW  ((1 << BITS) - 1)

/* The top limb carries the sign; the others lie in [0, 2^30). */
typedef struct {
    int32_t limb[DIVSTEPS_LIMBS];
} signed_number;

/* 2^30 (f', g') = (u f + v g, q f + r g), with |u| + |v| and |q| + |r| at most 2^30. */
typedef struct {
    int32_t u, v, q, r;
} transition;

typedef struct {
    signed_number p;
    int32_t inverse; /* of p, modulo 2^30 */
    int batches;     /* of thirty steps, enough for any a */
} divsteps_modulus;

/* Each multiplication is followed by a nop, which hides the multiplier's early-out. */
static inline int64_t dot(int32_t a, int32_t x, int32_t b, int32_t y, int32_t c, int32_t z)
{
#if defined(KERNELS_SMARTMIPS) || defined(KERNELS_MIPS32R2)
    uint32_t low;
    uint32_t high;
    __asm__("mult %2, %3; nop; madd %4, %5; nop; madd %z6, %z7; nop; mflo %0; mfhi %1"
            : "=r"(low), "=r"(high)
            : "r"(a), "r"(x), "r"(b), "r"(y), "rJ"(c), "rJ"(z)
            : "hi", "lo");
    return (int64_t)((uint64_t)high << 32 | low);
#else
    return (int64_t)a * x + (int64_t)b * y + (int64_t)c * z;
#endif
}

/* zeta is -(delta + 1/2). Unsigned words stand for signed ones, to keep shifts defined. */
static uint32_t thirty_steps(transition *t, uint32_t zeta, uint32_t f, uint32_t g)
{
    uint32_t u = 1;
    uint32_t v = 0;
    uint32_t q = 0;
    uint32_t r = 1;
    LOOP(unroll_count(3))
    for (int i = 0; i < BITS; i++) {
        const mask odd = opaque(0U - (g & 1));
        const mask swap = odd & (uint32_t)((int32_t)zeta >> 31);
        /* If g is odd, add f to it. To swap, subtract instead, and let f become the old g. */
        g += ((f & odd) ^ swap) - swap;
        q += ((u & odd) ^ swap) - swap;
        r += ((v & odd) ^ swap) - swap;
        f += g & swap;
        u = (u + (q & swap)) << 1;
        v = (v + (r & swap)) << 1;
        g >>= 1;
        zeta = (zeta ^ swap) - 1;
    }
    *t = (transition){(int32_t)u, (int32_t)v, (int32_t)q, (int32_t)r};
    return zeta;
}

/* (x, y) = (t (x, y) + (for_x, for_y) p) / 2^30, which must be exact. */
static void apply(const divsteps_modulus *modulus, signed_number *x, signed_number *y,
                  const transition *t, int32_t for_x, int32_t for_y)
{
    const transition m = *t;
    int64_t new_x = dot(m.u, x->limb[0], m.v, y->limb[0], for_x, modulus->p.limb[0]) >> BITS;
    int64_t new_y = dot(m.q, x->limb[0], m.r, y->limb[0], for_y, modulus->p.limb[0]) >> BITS;
    for (size_t i = 1; i < DIVSTEPS_LIMBS; i++) {
        new_x += dot(m.u, x->limb[i], m.v, y->limb[i], for_x, modulus->p.limb[i]);
        new_y += dot(m.q, x->limb[i], m.r, y->limb[i], for_y, modulus->p.limb[i]);
        x->limb[i - 1] = (int32_t)new_x & LOW;
        y->limb[i - 1] = (int32_t)new_y & LOW;
        new_x >>= BITS;
        new_y >>= BITS;
    }
    x->limb[DIVSTEPS_LIMBS - 1] = (int32_t)new_x;
    y->limb[DIVSTEPS_LIMBS - 1] = (int32_t)new_y;
}

static int32_t sign(const signed_number *x)
{
    return (int32_t)opaque((uint32_t)(x->limb[DIVSTEPS_LIMBS - 1] >> 31));
}

/*
 * The multiple of p that makes (u d + v e) divisible by 2^30. It first adds p to whichever of d
 * and e is negative, and then only subtracts, which keeps them in (-2p, p).
 */
static int32_t multiple_for(const divsteps_modulus *modulus, int32_t u, const signed_number *d,
                            int32_t v, const signed_number *e)
{
    const int32_t lift = (u & sign(d)) + (v & sign(e));
    const int32_t low = (int32_t)dot(u, d->limb[0], v, e->limb[0], lift, modulus->p.limb[0]);
    return lift - ((int32_t)dot(low, modulus->inverse, 0, 0, 0, 0) & LOW);
}

/* Adds p to a negative x, and then negates it if asked. */
static void lift(const divsteps_modulus *modulus, signed_number *x, int32_t negate)
{
    const int32_t is_negative = sign(x);
    int32_t carry = 0;
    for (size_t i = 0; i < DIVSTEPS_LIMBS; i++) {
        carry += ((x->limb[i] + (modulus->p.limb[i] & is_negative)) ^ negate) - negate;
        x->limb[i] = i + 1 < DIVSTEPS_LIMBS ? carry & LOW : carry;
        carry >>= BITS;
    }
}

/* Given g = a and e = c, both below p, finds d = c / a, or zero for zero. It spoils g and e. */
static void divsteps_divide(const divsteps_modulus *modulus, signed_number *d, signed_number *e,
                            signed_number *g)
{
    signed_number f = modulus->p;
    *d = (signed_number){{0}};
    uint32_t zeta = UINT32_MAX;
    for (int batch = 0; batch < modulus->batches; batch++) {
        transition t;
        zeta = thirty_steps(&t, zeta, (uint32_t)f.limb[0], (uint32_t)g->limb[0]);
        apply(modulus, &f, g, &t, 0, 0);
        apply(modulus, d, e, &t, multiple_for(modulus, t.u, d, t.v, e),
              multiple_for(modulus, t.q, d, t.r, e));
    }

    /* The quotient is d f. It goes from (-2p, p) to (-p, p), and then to [0, p). */
    lift(modulus, d, sign(&f));
    lift(modulus, d, 0);
}

#endif
