/* What a renderer is asked to draw: pairs of sprites, each a mask or a texture in some pose. */
#ifndef PC_GPU_PAIRS_H
#define PC_GPU_PAIRS_H

#include "core/mask/transform.h"
#include "gpu/gl.h"

enum { PC_MAX_PAIRS = 1 << 28 };

/* A sprite's pixels: a region of a mask, or of one of the game's textures. A pixel of either is
 * called a texel here, to tell it from the pixels that are drawn. */
typedef struct {
    const pc_mask *mask; /* NULL for a texture */
    uint64_t mask_id;    /* not 0, and shared only by masks that have the same pixels */
    gl_name texture;
    int32_t channels;   /* how many the texture has */
    float alpha_cutoff; /* The texture is solid where its alpha is above this. */
    pc_rect region;     /* counted from the first stored column and row */
    bool bottom_up;     /* The region's last row is the top of the sprite. */
} pc_gpu_source;

/* A sprite's flips, scale and rotation, in the form that pc_mask_resample takes. */
typedef struct {
    pc_rect box;        /* the pixels that may be solid, relative to the sprite's origin */
    pc_sampler sampler; /* from `box` to the source's region; it steps by at most 1024 texels */
} pc_gpu_pose;

typedef struct {
    pc_gpu_source source;
    pc_gpu_pose pose;
} pc_gpu_sprite;

typedef struct {
    int32_t a, b;    /* indices into `sprites` */
    pc_point offset; /* where b's origin is when a's is at (0, 0) */
} pc_gpu_pair;

typedef struct {
    pc_gpu_sprite *sprites;
    pc_gpu_pair *rows;
    pc_gpu_pose *poses_of_b; /* for each row, a pose to use in place of b's own; or NULL */
    int32_t count;           /* the number of rows */
} pc_gpu_pairs;

/* The pose that leaves a sprite with this box as it is. */
static inline pc_gpu_pose pc_gpu_unposed(pc_rect box)
{
    const int64_t one = (int64_t)1 << PC_SAMPLE_BITS;
    return (pc_gpu_pose){box, {{one / 2, one / 2}, {one, 0}, {0, one}}};
}

#endif
