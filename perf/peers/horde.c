/* The horde workload (see docs/performance.md) as plain single-threaded C: the compiled-code yardstick.
   cc -O3 -march=native -ffast-math horde.c -lm -o horde && ./horde BULLETS ENEMIES TICKS */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define DT (1.f / 60)
#define CELL 64.f
#define REACH 24.f /* enemy radius + bullet radius + half a step */
#define WARMUP 60
#define NEW(type, count) (type *)calloc(count, sizeof(type))

static int bullets, enemies, side, *start, *who, *target;
static float arena, *bx, *by, *vx, *vy, *life, *ex, *ey, *hp, *gx, *gy;

static float uniform(void) {
    static uint64_t s = 88172645463325252u;
    s ^= s << 13, s ^= s >> 7, s ^= s << 17;
    return (s >> 40) / 16777216.f;
}
static int cell(float v) { return (int)(v / CELL + 1); }
static float clamp(float v, float lo, float hi) { return fminf(fmaxf(v, lo), hi); }

static void spawn_bullet(int i) {
    float heading = uniform() * 6.2831853f;
    bx[i] = uniform() * arena, by[i] = uniform() * arena, life[i] = 3;
    vx[i] = 600 * cosf(heading), vy[i] = 600 * sinf(heading);
}
static void spawn_enemy(int e) { ex[e] = uniform() * arena, ey[e] = uniform() * arena, hp[e] = 1000; }

static void build_grid(void) {
    memset(start, 0, (side * side + 1) * sizeof(int));
    for (int pass = 0; pass < 2; pass++) {
        for (int e = 0; e < enemies; e++)
            for (int y = cell(ey[e] - REACH); y <= cell(ey[e] + REACH); y++)
                for (int x = cell(ex[e] - REACH); x <= cell(ex[e] + REACH); x++) {
                    if (pass == 0) { start[y * side + x]++; continue; }
                    int k = --start[y * side + x];
                    who[k] = e, gx[k] = ex[e], gy[k] = ey[e];
                }
        if (pass == 0) for (int c = 1; c <= side * side; c++) start[c] += start[c - 1];
    }
}

static void move_enemies(void) {
    for (int e = 0; e < enemies; e++) {
        if (hp[e] <= 0) spawn_enemy(e);
        int c = cell(ey[e]) * side + cell(ex[e]);
        float px = 0, py = 0;
        for (int k = start[c]; k < start[c + 1] && k < start[c] + 8; k++) {
            float dx = ex[e] - gx[k], dy = ey[e] - gy[k];
            float push = fmaxf(28 / sqrtf(dx * dx + dy * dy + 1e-3f) - 1, 0) * .25f;
            px += dx * push, py += dy * push;
        }
        float dx = arena / 2 - ex[e], dy = arena / 2 - ey[e], step = 80 * DT / sqrtf(dx * dx + dy * dy + 1);
        ex[e] = clamp(ex[e] + dx * step + px, 0, arena), ey[e] = clamp(ey[e] + dy * step + py, 0, arena);
    }
}

static void steer_homing(int tick) {
    for (int i = tick % 15; i < bullets / 4; i += 15) {
        int cx = cell(bx[i]), cy = cell(by[i]), x0 = cx < 4 ? 0 : cx - 4, x1 = cx + 5 > side ? side : cx + 5;
        float best = 1e30f;
        for (int y = cy < 4 ? 0 : cy - 4; y < cy + 5 && y < side; y++)
            for (int k = start[y * side + x0]; k < start[y * side + x1]; k++) {
                float d = (gx[k] - bx[i]) * (gx[k] - bx[i]) + (gy[k] - by[i]) * (gy[k] - by[i]);
                if (d < best) best = d, target[i] = who[k];
            }
    }
    for (int i = 0; i < bullets / 4; i++) {
        float dx = ex[target[i]] - bx[i], dy = ey[target[i]] - by[i], pull = 40 / sqrtf(dx * dx + dy * dy + 1);
        float ux = vx[i] + dx * pull, uy = vy[i] + dy * pull, scale = 600 / sqrtf(ux * ux + uy * uy);
        vx[i] = ux * scale, vy[i] = uy * scale;
    }
}

static int move_bullets(void) {
    int hits = 0;
    for (int i = 0; i < bullets; i++) {
        float sx = vx[i] * DT, sy = vy[i] * DT, mx = bx[i] + sx / 2, my = by[i] + sy / 2;
        int c = cell(my) * side + cell(mx);
        for (int k = start[c]; k < start[c + 1]; k++) {
            float dx = gx[k] - mx, dy = gy[k] - my;
            if (dx * dx + dy * dy >= REACH * REACH) continue;
            float t = clamp((dx * sx + dy * sy) / (sx * sx + sy * sy), -.5f, .5f);
            dx -= t * sx, dy -= t * sy;
            if (dx * dx + dy * dy < 19 * 19) { hp[who[k]] -= 10, life[i] = 0, hits++; break; }
        }
        bx[i] += sx, by[i] += sy, life[i] -= DT;
        if (life[i] <= 0 || bx[i] < 0 || by[i] < 0 || bx[i] > arena || by[i] > arena) spawn_bullet(i);
    }
    return hits;
}

static double now_ms(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1e3 + t.tv_nsec / 1e6;
}
static int ascending(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

int main(int argc, char **argv) {
    if (argc != 4) return fprintf(stderr, "usage: horde BULLETS ENEMIES TICKS\n"), 2;
    int ticks = atoi(argv[3]);
    bullets = atoi(argv[1]), enemies = atoi(argv[2]), arena = 128 * sqrtf(enemies), side = arena / CELL + 4;
    bx = NEW(float, bullets), by = NEW(float, bullets), vx = NEW(float, bullets), vy = NEW(float, bullets);
    life = NEW(float, bullets), target = NEW(int, bullets), start = NEW(int, side * side + 1);
    ex = NEW(float, enemies), ey = NEW(float, enemies), hp = NEW(float, enemies);
    who = NEW(int, 4 * enemies), gx = NEW(float, 4 * enemies), gy = NEW(float, 4 * enemies);
    for (int e = 0; e < enemies; e++) spawn_enemy(e), hp[e] *= uniform();
    for (int i = 0; i < bullets; i++) spawn_bullet(i), life[i] *= uniform(), target[i] = i % enemies;
    double *times = NEW(double, ticks), hits = 0;
    for (int tick = 0; tick < WARMUP + ticks; tick++) {
        double began = now_ms();
        build_grid(), steer_homing(tick);
        int landed = move_bullets();
        move_enemies();
        if (tick >= WARMUP) times[tick - WARMUP] = now_ms() - began, hits += landed;
    }
    qsort(times, ticks, sizeof(double), ascending);
    printf("{\"peer\": \"c\", \"tick_ms\": %.4f, \"hits_per_tick\": %.1f}\n", times[ticks / 2], hits / ticks);
}
