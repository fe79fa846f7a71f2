#include "research/lab/yardsticks/rsa.h"

#include "base/compiler.h"
#include "math/group.h"

#define WINDOW 4

static inline uint64_t product(uint32_t a, uint32_t b)
{
#ifdef KERNELS_SMARTMIPS /* the nop hides the multiplier's early-out */
    uint32_t low;
    uint32_t high;
    __asm__("multu %2, %3; nop; mflo %0; mfhi %1"
            : "=r"(low), "=r"(high)
            : "r"(a), "r"(b)
            : "hi", "lo");
    return (uint64_t)high << 32 | low;
#else
    return (uint64_t)a * b;
#endif
}

/* sum += k x; returns the carry. */
static inline uint32_t add_multiple(uint32_t sum[RSA_WORDS], const rsa_number *x, uint32_t k)
{
    uint32_t carry = 0;
    LOOP(unroll_count(8))
    for (size_t i = 0; i < RSA_WORDS; i++) {
        const uint64_t column = product(x->word[i], k) + sum[i] + carry;
        sum[i] = (uint32_t)column;
        carry = (uint32_t)(column >> 32);
    }
    return carry;
}

/* sum += x where `condition` is set; tells whether that carried. */
static mask add_if(rsa_number *sum, const rsa_number *x, mask condition)
{
    uint64_t column = 0;
    for (size_t i = 0; i < RSA_WORDS; i++) {
        column = (column >> 32) + sum->word[i] + (x->word[i] & condition);
        sum->word[i] = (uint32_t)column;
    }
    return opaque(0U - (uint32_t)(column >> 32));
}

#if RSA_DIGITS == RSA_WORDS
void rsa_multiply(rsa_number *out, const rsa_number *a, const rsa_number *b, const rsa_modulus *m)
{
    uint32_t sum[2 * RSA_WORDS] = {0};
    uint64_t top = 0;
    for (size_t i = 0; i < RSA_WORDS; i++) {
        top += add_multiple(sum + i, a, b->word[i]);
        top += add_multiple(sum + i, &m->p, (uint32_t)product(sum[i], m->e));
        sum[i + RSA_WORDS] = (uint32_t)top;
        top >>= 32;
    }
    words_copy(out, sum + RSA_WORDS, RSA_WORDS);
    add_if(out, &m->negated, opaque(0U - (uint32_t)top));
}
#endif

/* From below 2^512, and so below 2p, to below p. */
static void trim(rsa_number *a, const rsa_modulus *m)
{
    rsa_number smaller = *a;
    const mask fits = add_if(&smaller, &m->negated, UINT32_MAX);
    words_select(a, &smaller, RSA_WORDS, fits);
}

/* a += b modulo p, for both below p. */
static void add(rsa_number *a, const rsa_number *b, const rsa_modulus *m)
{
    add_if(a, &m->negated, add_if(a, b, UINT32_MAX));
    trim(a, m);
}

static void multiply_and_trim(rsa_number *out, const rsa_number *a, const rsa_number *b,
                              const rsa_modulus *m)
{
    rsa_multiply(out, a, b, m);
    trim(out, m);
}

/* out = -a modulo 2^512 */
static void negate(rsa_number *out, const rsa_number *a)
{
    for (size_t i = 0; i < RSA_WORDS; i++) {
        out->word[i] = ~a->word[i];
    }
    add_if(out, &(rsa_number){{1}}, UINT32_MAX);
}

static void decode(rsa_number *out, const uint8_t in[RSA_PRIME_BYTES])
{
    for (size_t i = 0; i < RSA_WORDS; i++) {
        out->word[i] = load_be32(in + RSA_PRIME_BYTES - 4 * (i + 1));
    }
}

/* What a card would keep with its key, and so is not measured. */
typedef struct {
    rsa_modulus modulus;
    rsa_number one, r_squared; /* R and R^2 modulo the prime */
    rsa_number shifted;        /* 2^512 R^2 */
} prime;

static bool prepare(prime *out, const uint8_t in[RSA_PRIME_BYTES])
{
    rsa_modulus *m = &out->modulus;
    decode(&m->p, in);
    negate(&m->negated, &m->p);
    m->e = 1; /* right to one bit, and each of Newton's steps doubles that */
    for (int i = 0; i < 5; i++) {
        m->e = (uint32_t)product(m->e, 2 + (uint32_t)product(m->e, m->p.word[0]));
    }
    uint32_t folded[RSA_WORDS + 1] = {1};
    folded[RSA_WORDS] = add_multiple(folded, &m->p, m->e);
    words_copy(&m->folded, folded + 1, RSA_WORDS);

    /* 2^512 is doubled to R and on to 2^RSA_DIGITS R, which five squarings take to R^2. */
    out->one = m->negated;
    for (int i = 0; i < 32 * (RSA_DIGITS - RSA_WORDS); i++) {
        add(&out->one, &out->one, m);
    }
    out->r_squared = out->one;
    for (int i = 0; i < RSA_DIGITS; i++) {
        add(&out->r_squared, &out->r_squared, m);
    }
    for (int i = 0; i < 5; i++) {
        rsa_multiply(&out->r_squared, &out->r_squared, &out->r_squared, m);
    }
    rsa_multiply(&out->shifted, &m->negated, &out->r_squared, m);
    rsa_multiply(&out->shifted, &out->shifted, &out->r_squared, m);
    return in[0] >> 7 & in[RSA_PRIME_BYTES - 1];
}

/* out = c^exponent modulo a prime, for c in two halves, the lower first. */
static void power(rsa_number *out, const rsa_number c[2], const uint8_t exponent[RSA_PRIME_BYTES],
                  const prime *by)
{
    const rsa_modulus *m = &by->modulus;
    rsa_number powers[1 << WINDOW];
    rsa_number factor;
    powers[0] = by->one;
    multiply_and_trim(&powers[1], &c[0], &by->r_squared, m);
    multiply_and_trim(&factor, &c[1], &by->shifted, m);
    add(&powers[1], &factor, m);
    for (size_t i = 2; i < 1 << WINDOW; i++) {
        rsa_multiply(&powers[i], &powers[i - 1], &powers[1], m);
    }

    words_lookup(out, powers, RSA_WORDS, 1 << WINDOW, exponent[0] >> WINDOW);
    for (size_t i = 1; i < 2 * RSA_PRIME_BYTES; i++) {
        const uint32_t digit = exponent[i / 2] >> (i % 2 ? 0 : WINDOW) & ((1 << WINDOW) - 1);
        words_lookup(&factor, powers, RSA_WORDS, 1 << WINDOW, digit);
        for (int j = 0; j < WINDOW; j++) {
            rsa_multiply(out, out, out, m);
        }
        rsa_multiply(out, out, &factor, m);
    }
    multiply_and_trim(out, out, &(rsa_number){{1}}, m);
}

/* Garner's formula: message = by_q + q ((by_p - by_q) / q mod p). */
static void combine(uint32_t message[2 * RSA_WORDS], const rsa_number *by_p, const rsa_number *by_q,
                    const rsa_number *inverse_of_q, const prime *p, const prime *q)
{
    const rsa_modulus *m = &p->modulus;
    rsa_number h = *by_q;
    trim(&h, m);
    negate(&h, &h);
    add_if(&h, &m->p, UINT32_MAX);
    trim(&h, m);
    add(&h, by_p, m);
    rsa_multiply(&h, &h, &p->r_squared, m);
    multiply_and_trim(&h, &h, inverse_of_q, m);

    words_copy(message, by_q, RSA_WORDS);
    for (size_t i = 0; i < RSA_WORDS; i++) {
        message[i + RSA_WORDS] = add_multiple(message + i, &q->modulus.p, h.word[i]);
    }
}

bool rsa_decrypt(const lab_call *call)
{
    const uint8_t (*input)[RSA_PRIME_BYTES] = (const uint8_t (*)[RSA_PRIME_BYTES])call->input;
    prime p;
    prime q;
    if (!prepare(&p, input[0]) || !prepare(&q, input[1])) {
        return false;
    }
    rsa_number inverse_of_q;
    rsa_number c[2];
    decode(&inverse_of_q, input[4]);
    decode(&c[1], input[5]);
    decode(&c[0], input[6]);

    uint32_t message[2 * RSA_WORDS] = {0};
    LAB_REPEAT (call) {
        rsa_number by_p;
        rsa_number by_q;
        power(&by_p, c, input[2], &p);
        power(&by_q, c, input[3], &q);
        combine(message, &by_p, &by_q, &inverse_of_q, &p, &q);
    }
    for (size_t i = 0; i < 2 * RSA_WORDS; i++) {
        store_be32(call->output + 4 * i, message[2 * RSA_WORDS - 1 - i]);
    }
    return true;
}
