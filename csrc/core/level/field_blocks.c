/* Builds a field's blocks. See field_blocks.h, and base/lazy_bitmap.h for what a block is.
 *
 * There is no lock. A thread computes the blocks that it lacks in memory of its own, and then
 * claims each one and copies it in. If two threads computed a block, the second waits only for the
 * first one's copy.
 */
#include "core/level/field_blocks.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/cancel.h"
#include "core/base/memory.h"
#include "core/mask/minkowski.h"
#include "core/mask/overlap.h"
#include "core/simd/kernels.h"

/* A block's other flags. An edit clears all but EVER_BUILT. */
enum { CLAIMED = 2, BUILT = 4, EVER_BUILT = 8 };

enum {
    MAX_COLLIDER_SIDE = 512,
    MAX_COLLIDER_RUNS = 1024, /* vertical runs of pixels; a block's time grows with their number */
    PAGE_WORDS = 512,
    MIN_RESERVED_BYTES = 1 << 18, /* Fewer are not worth a call to the operating system. */
    /* A field that has written this many pages, and one in this many, is likely to need more. */
    WIDELY_USED = 8,
    BULK_SIDE = 8,           /* Such a field is built in squares of this many blocks a side. */
    MAX_WAIT_TURNS = 1 << 27 /* about a tenth of a second */
};

typedef struct {
    pc_lazy_bitmap lazy;
    pc_mask mirrored;
    pc_mask solid, collider; /* not owned */
    uint8_t *pages;          /* for each page of words, 1 if it has been written; after the flags */
    long pages_written;
} field_blocks;

bool pc_suits_blocks(const pc_mask *collider)
{
    if (pc_max(pc_width(collider->box), pc_height(collider->box)) > MAX_COLLIDER_SIDE)
        return false;
    int runs = 0;
    for (size_t i = 0, count = pc_word_count(collider->box); i < count; i++)
        runs += pc_popcount(collider->words[i] & ~(i ? collider->words[i - 1] : 0));
    return runs <= MAX_COLLIDER_RUNS;
}

/* The range of columns and rows of all blocks. */
static pc_rect all_blocks(const field_blocks *f)
{
    return (pc_rect){0, 0, pc_strip_count(f->lazy.bitmap.box), f->lazy.blocks_per_strip};
}

static uint8_t *flags_of(const field_blocks *f, pc_point block)
{
    return f->lazy.flags + (block.x * f->lazy.blocks_per_strip + block.y);
}

static pc_rect positions_in(const field_blocks *f, pc_rect blocks)
{
    const pc_rect box = f->lazy.bitmap.box;
    const pc_rect offsets = {64 * blocks.x0, 64 * blocks.y0, 64 * blocks.x1, 64 * blocks.y1};
    return pc_rect_clip(pc_rect_moved(offsets, (pc_point){box.x0, box.y0}), box);
}

/* One block, as a mask that shares the field's words. */
static pc_mask block_at(const field_blocks *f, pc_point block)
{
    const pc_rect box = positions_in(f, pc_rect_between(block, block));
    return (pc_mask){box, pc_mask_word(&f->lazy.bitmap, block.x, box.y0)};
}

static size_t page_count(pc_rect box)
{
    return (pc_word_count(box) + PAGE_WORDS - 1) / PAGE_WORDS;
}

/* Whether the words are from pc_reserve_pages, and not from malloc. */
static bool is_reserved(const field_blocks *f)
{
    return pc_reserve_pages && pc_word_count(f->lazy.bitmap.box) >= MIN_RESERVED_BYTES / 8;
}

static bool is_widely_used(const field_blocks *f)
{
    const size_t written = (size_t)pc_read_count(&f->pages_written);
    return written >= WIDELY_USED && written * WIDELY_USED >= page_count(f->lazy.bitmap.box);
}

/* Records that `count` words were written, from `start` on. */
static void count_pages(field_blocks *f, const uint64_t *start, int32_t count)
{
    const size_t first = (size_t)(start - f->lazy.bitmap.words);
    for (size_t page = first / PAGE_WORDS; page * PAGE_WORDS < first + (size_t)count; page++)
        if (!pc_read_flags(&f->pages[page]) && !pc_set_flags(&f->pages[page], 1))
            pc_add_to_count(&f->pages_written, 1);
}

/* Returns whether the caller must write a block's words. If not, they are valid. */
static bool claim(uint8_t *flags)
{
    if (!(pc_set_flags(flags, CLAIMED) & CLAIMED))
        return true;
    for (long turn = 0; turn < MAX_WAIT_TURNS; turn++)
        if (pc_read_flags(flags) & BUILT)
            return false;
    /* After a fork, the thread that claimed it is gone. If it is only slow, both write the same. */
    return true;
}

/* Copies a block from `source`, whose box covers it and which is exact there. */
static void store_block(field_blocks *f, pc_point block, const pc_mask *source)
{
    static const uint64_t zeros[64];
    if (!claim(flags_of(f, block)))
        return;
    const pc_mask target = block_at(f, block);
    const pc_window window = pc_mask_window(source, target.box.x0, target.box.y0);
    pc_simd->or_window(target.words, zeros, &window, pc_height(target.box), 0);
    pc_set_flags(flags_of(f, block), BUILT | EVER_BUILT);
    count_pages(f, target.words, pc_height(target.box));
}

/* Builds a block without allocating anything, for when memory has run out. */
static void build_slowly(field_blocks *f, pc_point block)
{
    uint64_t words[64] = {0};
    pc_mask result = {block_at(f, block).box, words};
    PC_EACH_CELL(position, result.box) {
        const pc_mask placed = pc_mask_moved(&f->collider, position);
        if (pc_overlaps(&placed, &f->solid))
            pc_mask_fill(&result, pc_rect_between(position, position), true);
    }
    store_block(f, block, &result);
}

/* The bounds of those of `blocks` that lack `flag`. */
static pc_rect lacking(const field_blocks *f, pc_rect blocks, unsigned flag)
{
    pc_rect found = {0, 0, 0, 0};
    PC_EACH_CELL(block, blocks)
        if (!(pc_read_flags(flags_of(f, block)) & flag))
            found = pc_rect_join(found, pc_rect_between(block, block));
    return found;
}

/* Computes `blocks` from the level's pixels that the collider can cover from there. */
static void build(field_blocks *f, pc_rect blocks)
{
    pc_mask pixels, difference = {0};
    pc_uncancellable = true; /* A reader has no way to fail. */
    const bool computed =
        pc_mask_crop(&pixels, &f->solid, pc_rect_sum(positions_in(f, blocks), f->collider.box)) &&
        pc_minkowski_sum(&difference, &pixels, &f->mirrored);
    pc_uncancellable = false;
    PC_EACH_CELL(block, blocks) {
        if (computed)
            store_block(f, block, &difference);
        else
            build_slowly(f, block);
    }
    pc_mask_free(&pixels);
    pc_mask_free(&difference);
}

/* The blocks to compute together with `missing`. Each computation reads a margin as large as the
 * collider, so a smaller area would be mostly margin. */
static pc_rect worth_building(const field_blocks *f, pc_rect missing)
{
    const bool bulk = is_widely_used(f) && !pc_rect_empty(lacking(f, missing, EVER_BUILT));
    const int32_t x = bulk ? BULK_SIDE : pc_strip_count(f->collider.box);
    const int32_t y = bulk ? BULK_SIDE : (pc_height(f->collider.box) + 63) / 64;
    const pc_rect rounded = {missing.x0 / x * x, missing.y0 / y * y, (missing.x1 + x - 1) / x * x,
                             (missing.y1 + y - 1) / y * y};
    return lacking(f, pc_rect_clip(rounded, all_blocks(f)), BUILT);
}

static void make_ready(const pc_lazy_bitmap *lazy, int32_t index)
{
    const pc_point block = {index / lazy->blocks_per_strip, index % lazy->blocks_per_strip};
    field_blocks *f = (field_blocks *)lazy;
    const pc_rect needed = pc_rect_clip(pc_rect_at(block, (pc_point){2, 2}), all_blocks(f));
    const pc_rect missing = lacking(f, needed, BUILT);
    if (!pc_rect_empty(missing))
        build(f, pc_rect_join(missing, worth_building(f, missing)));
    pc_set_flags(flags_of(f, block), PC_BLOCK_READY);
}

void pc_need_rect(const pc_lazy_bitmap *lazy, pc_rect rect)
{
    const pc_rect box = lazy->bitmap.box;
    rect = pc_rect_clip(rect, box);
    for (int32_t x = rect.x0; x < rect.x1; x += 64)
        for (int32_t y = rect.y0; y < rect.y1; y += 64)
            pc_need_window(lazy, x - box.x0, y - box.y0);
}

pc_lazy_bitmap *pc_blocks_new(const pc_mask *solid, const pc_mask *collider)
{
    const pc_rect box = pc_rect_difference(solid->box, collider->box);
    const int32_t blocks_per_strip = (pc_height(box) + 63) / 64;
    const size_t block_count = (size_t)pc_strip_count(box) * (size_t)blocks_per_strip;
    field_blocks *f = malloc(sizeof *f);
    if (!f)
        return NULL;
    uint8_t *flags = calloc(block_count + page_count(box) + 7, 1); /* Edits read 8 at a time. */
    *f = (field_blocks){
        {{box, NULL}, flags, blocks_per_strip, make_ready}, .solid = *solid, .collider = *collider};
    f->lazy.bitmap.words = (is_reserved(f) ? pc_reserve_pages : malloc)(8 * pc_word_count(box));
    if (!flags || !f->lazy.bitmap.words || !pc_mask_mirror(&f->mirrored, collider)) {
        pc_blocks_free(&f->lazy);
        return NULL;
    }
    f->pages = flags + block_count;
    return &f->lazy;
}

void pc_blocks_swap(pc_lazy_bitmap *a, pc_lazy_bitmap *b)
{
    field_blocks *both[] = {(field_blocks *)a, (field_blocks *)b};
    const field_blocks old[] = {*both[0], *both[1]};
    for (int i = 0; i < 2; i++) {
        both[i]->lazy = old[!i].lazy;
        both[i]->pages = old[!i].pages;
        both[i]->pages_written = old[!i].pages_written;
    }
}

void pc_blocks_free(pc_lazy_bitmap *lazy)
{
    field_blocks *f = (field_blocks *)lazy;
    if (!f)
        return;
    if (is_reserved(f) && lazy->bitmap.words)
        pc_release_pages(lazy->bitmap.words, 8 * pc_word_count(lazy->bitmap.box));
    else
        free(lazy->bitmap.words);
    free(lazy->flags);
    pc_mask_free(&f->mirrored);
    free(f);
}

/* A word that has `flags` in its first `count` bytes, as they lie in memory, and 0 in the rest. */
static uint64_t in_first_bytes(int32_t count, uint8_t flags)
{
    static const uint8_t ones_then_zeros[16] = {1, 1, 1, 1, 1, 1, 1, 1};
    uint64_t ones;
    memcpy(&ones, ones_then_zeros + 8 - pc_min(count, 8), 8);
    return ones * flags;
}

void pc_blocks_invalidate(pc_lazy_bitmap *lazy, pc_rect changed)
{
    const field_blocks *f = (field_blocks *)lazy;
    const pc_rect box = lazy->bitmap.box, at = pc_rect_sum(changed, f->mirrored.box);
    const pc_rect stale = {(at.x0 - box.x0) >> 6, (at.y0 - box.y0) >> 6, (at.x1 + 63 - box.x0) >> 6,
                           (at.y1 + 63 - box.y0) >> 6};
    /* The blocks to the left and above stay built, but are no longer ready. Eight flags are taken
     * at a time, since a loop whose length differs from edit to edit would be mispredicted. */
    for (int32_t y = pc_max(stale.y0 - 1, 0); y < stale.y1; y += 8) {
        const uint64_t unready = in_first_bytes(stale.y1 - y, PC_BLOCK_READY);
        const uint64_t unbuilt = in_first_bytes(stale.y1 - y, CLAIMED | BUILT) &
                                 ~in_first_bytes(y < stale.y0, CLAIMED | BUILT);
        for (int32_t x = pc_max(stale.x0 - 1, 0); x < stale.x1; x++) {
            uint64_t flags;
            memcpy(&flags, flags_of(f, (pc_point){x, y}), 8);
            flags &= ~(unready | unbuilt * (x >= stale.x0));
            memcpy(flags_of(f, (pc_point){x, y}), &flags, 8);
        }
    }
}

size_t pc_blocks_bytes(const pc_lazy_bitmap *lazy)
{
    const field_blocks *f = (const field_blocks *)lazy;
    const size_t all = page_count(lazy->bitmap.box);
    const size_t pages = is_reserved(f) ? (size_t)pc_read_count(&f->pages_written) : all;
    return 8 * PAGE_WORDS * pages + (size_t)(f->pages - lazy->flags) + all;
}

void pc_blocks_poison(pc_lazy_bitmap *lazy)
{
    const field_blocks *f = (field_blocks *)lazy;
    const pc_rect all = all_blocks(f);
    uint64_t noise = 1;
    PC_EACH_CELL(block, all) {
        const pc_mask target = block_at(f, block);
        for (int32_t row = 0; !(*flags_of(f, block) & BUILT) && row < pc_height(target.box); row++)
            target.words[row] = noise = noise * 6364136223846793005u + 1442695040888963407u;
    }
}
