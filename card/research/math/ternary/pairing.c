/*
 * Each loop multiplies sparse factors, the lines. Two lines are multiplied with each other first,
 * which brings a step down from 15M to 12.5M. Factors in GF(q), such as signs, are left out at
 * will, as the powering removes them.
 */
#include "research/math/ternary/pairing.h"

#include "chips/chip.h"

/* (c - rho)^2 - u sigma */
typedef struct {
    fq c, u;
} line;

static void line_expand(fq6 *r, const line *a)
{
    fq_mul(&r->c[0].re, &a->c, &a->c);
    fq_copy(&r->c[1].re, &a->c);
    fq_copy(&r->c[2].re, &fq_one);
    fq_negate(&r->c[0].im, &a->u);
    fq_copy(&r->c[1].im, &fq_zero);
    fq_copy(&r->c[2].im, &fq_zero);
}

/* r = known - (a1 + a2)(b1 + b2) */
static void sub_product_of_sums(fq *r, const fq *known, const fq *a1, const fq *a2, const fq *b1,
                                const fq *b2)
{
    fq a, b;
    fq_add(&a, a1, a2);
    fq_add(&b, b1, b2);
    fq_mul(&a, &a, &b);
    fq_sub(r, known, &a);
}

/*
 * f = f * a * b, in 8M + 15M. With p = c_a c_b and s = c_a + c_b, a * b is
 *     p^2 - u_a u_b + s + (p s + s + 1) rho + (c_a^2 + c_b^2 + p + 1) rho^2
 *     - (u_a c_b^2 + u_b c_a^2 + (u_a c_b + u_b c_a) rho + (u_a + u_b) rho^2) sigma.
 */
static void mul_two_lines(fq6 *f, const line *a, const line *b)
{
    fq6 both;
    fq2 *c = both.c;
    fq a2, b2, p, uu, t;
    fq_mul(&a2, &a->c, &a->c);
    fq_mul(&b2, &b->c, &b->c);
    fq_mul(&p, &a->c, &b->c);
    fq_mul(&uu, &a->u, &b->u);
    fq_mul(&c[0].re, &p, &p);

    fq_add(&t, &c[0].re, &uu);
    sub_product_of_sums(&c[0].im, &t, &a2, &a->u, &b2, &b->u);
    fq_add(&t, &p, &uu);
    sub_product_of_sums(&c[1].im, &t, &a->c, &a->u, &b->c, &b->u);
    fq_add(&t, &a->u, &b->u);
    fq_negate(&c[2].im, &t);

    fq_add(&t, &a->c, &b->c);
    fq_add(&p, &p, &fq_one);
    fq_sub(&c[0].re, &c[0].re, &uu);
    fq_add(&c[0].re, &c[0].re, &t);
    fq_mul(&c[1].re, &p, &t);
    fq_add(&c[1].re, &c[1].re, &fq_one);
    fq_add(&c[2].re, &a2, &b2);
    fq_add(&c[2].re, &c[2].re, &p);
    fq6_mul(f, f, &both);
}

static void affine_cube(affine *r, const affine *a)
{
    fq_cube(&r->x, &a->x);
    fq_cube(&r->y, &a->y);
}

void affine_cube_root(affine *r, const affine *a)
{
    fq_cube_root(&r->x, &a->x);
    fq_cube_root(&r->y, &a->y);
}

static void line_through(line *r, const affine *p, const affine *q)
{
    fq_add(&r->c, &p->x, &q->x);
    fq_mul(&r->u, &p->y, &q->y);
}

/* Two points, of which each step cubes one and takes the cube root of the other. */
typedef struct {
    affine rising, scratch;
    const affine *falling;
    const affine *roots; /* NULL, or the falling point in a table of its roots */
} walk;

static void step(line *r, walk *w)
{
    affine_cube(&w->rising, &w->rising);
    if (w->roots != NULL) {
        w->falling = ++w->roots;
    } else {
        affine_cube_root(&w->scratch, w->falling);
        w->falling = &w->scratch;
    }
    line_through(r, &w->rising, w->falling);
}

/* 16 pairs of lines take under half a second at the largest degree. */
static void keep_alive(int pairs_left)
{
    if (pairs_left % 16 == 0) {
        chip_keep_alive();
    }
}

/* Multiplies f by the lines of the next 2 * `pairs` steps. */
static void mul_steps(fq6 *f, walk *w, int pairs)
{
    for (; pairs > 0; pairs--) {
        line a, b;
        keep_alive(pairs);
        step(&a, w);
        step(&b, w);
        mul_two_lines(f, &a, &b);
    }
}

/* r = (x + sign, -sign * y). Cubing commutes with this, so a loop needs it only once. */
static void offset(affine *r, const affine *a, int sign)
{
    fq_add_signed(&r->x, &a->x, sign, &fq_one);
    fq_add_signed(&r->y, &fq_zero, -sign, &a->y);
}

void pairing_eta_t(fq6 *f, const affine *p, const affine *roots, const affine *q)
{
    walk w;
    w.roots = roots;
    w.falling = p;
    offset(&w.rising, q, EPSILON);
    line first;
    line_through(&first, &w.rising, p);

    /* The chord that ends the Miller function: y_p (rho - c) - EPSILON y_q sigma. */
    fq6 chord;
    fq6_set_one(&chord);
    fq_mul(&chord.c[0].re, &p->y, &first.c);
    fq_negate(&chord.c[0].re, &chord.c[0].re);
    fq_copy(&chord.c[1].re, &p->y);
    fq_copy(&chord.c[0].im, &w.rising.y);

    if (HALF_DEGREE % 2 == 1) {
        line_expand(f, &first);
        fq6_mul(f, f, &chord);
    } else {
        line second;
        step(&second, &w);
        fq6_copy(f, &chord);
        mul_two_lines(f, &first, &second);
    }
    mul_steps(f, &w, (HALF_DEGREE - 1) / 2);
    power_eta_t(f);
}

void pairing_duursma_lee(fq6 *f, const affine *p, const affine *q)
{
    walk w;
    w.roots = NULL;
    w.falling = q;
    offset(&w.rising, p, 1);
    affine_cube(&w.rising, &w.rising);

    line first;
    line_through(&first, &w.rising, q);
    line_expand(f, &first);
    mul_steps(f, &w, FQ_DEGREE / 2);
    power_to_unitary(f);
}

/* Cubing f in every step leaves q fixed, but for a constant and a sign that p takes over. */
static void kwon_step(line *r, affine *p, const affine *q)
{
    affine_cube(p, p);
    affine_cube(p, p);
    fq_sub(&p->x, &p->x, &fq_one);
    fq_negate(&p->y, &p->y);
    line_through(r, p, q);
}

void pairing_kwon(fq6 *f, const affine *p, const affine *q)
{
    affine moving, fixed;
    line a, b;
    offset(&moving, p, -1);
    affine_cube(&fixed, q);
    fq_add_signed(&fixed.x, &fixed.x, EPSILON, &fq_one);
    fq_sub(&fixed.x, &fixed.x, &fq_one);

    kwon_step(&a, &moving, &fixed);
    line_expand(f, &a);
    for (int pairs = FQ_DEGREE / 2; pairs > 0; pairs--) {
        keep_alive(pairs);
        kwon_step(&a, &moving, &fixed);
        kwon_step(&b, &moving, &fixed);
        /* f = (f^3 a)^3 b, and the cube of a line is the line of c^3 - 1 and -u^3. */
        fq_cube(&a.c, &a.c);
        fq_sub(&a.c, &a.c, &fq_one);
        fq_cube(&a.u, &a.u);
        fq_negate(&a.u, &a.u);
        fq6_cube_often(f, f, 2);
        mul_two_lines(f, &a, &b);
    }
    power_to_unitary(f);
}
