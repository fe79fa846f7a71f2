/*
 * The curve over Fp, whose order is r.
 */
#include "freeman.h"

mask suite_point_decode(g1 *point, const uint8_t in[SUITE_POINT_BYTES])
{
    mask valid = fp_decode(&point->x, in);
    valid &= fp_decode(&point->y, in + FP_BYTES);
    point->z = fp_one;
    fp excess;
    g1_excess(&excess, point);
    return valid & fp_all_zero(&excess, 1);
}

void suite_point_encode(uint8_t out[SUITE_POINT_BYTES], const g1 *point)
{
    g1 affine;
    fp_invert(&affine.z, &point->z);
    fp_mul(&affine.x, &point->x, &affine.z);
    fp_mul(&affine.y, &point->y, &affine.z);
    fp_encode(out, &affine.x);
    fp_encode(out + FP_BYTES, &affine.y);
}

mask suite_point_has_order_r(const g1 *point)
{
    (void)point;
    return UINT32_MAX;
}
