/* The obvious sweep: Bresenham's line, and a bit test for each step. */
#include <stdint.h>
#include <stdlib.h>

#define BLOCKED(x, y)                                                   \
    ((unsigned)(x) < 8u * stride && (unsigned)(y) < (unsigned)height && \
     bits[(y) * stride + ((x) >> 3)] >> ((x) & 7) & 1)

void sweep(const uint8_t *bits, int stride, int height, const int32_t *row, int count,
           int32_t *stop)
{
    for (; count > 0; count--, row += 4, stop += 2) {
        int x = row[0], y = row[1], nx = abs(row[2] - x), ny = abs(row[3] - y);
        int sx = row[2] > x ? 1 : -1, sy = row[3] > y ? 1 : -1, err = nx - ny;
        while (x != row[2] || y != row[3]) {
            int e2 = 2 * err;
            if (e2 > -ny) {
                if (BLOCKED(x + sx, y))
                    break;
                x += sx;
                err -= ny;
            }
            if (e2 < nx) {
                if (BLOCKED(x, y + sy))
                    break;
                y += sy;
                err += nx;
            }
        }
        stop[0] = x;
        stop[1] = y;
    }
}
