/*
 * RSA-1024 decryption by the Chinese remainder theorem, to set beside the pairings. Like them it
 * takes constant time. It has no padding and no blinding.
 */
#ifndef RESEARCH_LAB_YARDSTICKS_RSA_H
#define RESEARCH_LAB_YARDSTICKS_RSA_H

#include "research/lab/lab.h"

#define RSA_PRIME_BYTES 64
#define RSA_WORDS       16

/*
 * p || q || d mod (p - 1) || d mod (q - 1) || 1/q mod p || c -> c^d mod p q, all big-endian.
 * Refuses a p or q that is even or has fewer than 512 bits.
 */
#define RSA_OPERATION {"rsa-1024", 7 * RSA_PRIME_BYTES, 2 * RSA_PRIME_BYTES, rsa_decrypt}
bool rsa_decrypt(const lab_call *call);

typedef struct {
    uint32_t word[RSA_WORDS];
} rsa_number;

/* card/research/gen/rsa.py knows this layout. */
typedef struct {
    rsa_number p;
    rsa_number negated; /* 2^512 - p */
    rsa_number folded;  /* (p e + 1) / 2^32 */
    uint32_t e;         /* -1/p mod 2^32 */
} rsa_modulus;

#if defined(WITH_RSA_KERNEL) && defined(KERNELS_SMARTMIPS)
#define RSA_DIGITS 17
#else
#define RSA_DIGITS RSA_WORDS
#endif

/* A number below 2^512 that is congruent to a b / R, with R = 2^(32 RSA_DIGITS). Works in place. */
void rsa_multiply(rsa_number *out, const rsa_number *a, const rsa_number *b, const rsa_modulus *m);

#endif
