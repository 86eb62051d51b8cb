-- The horde workload (see docs/performance.md) on LuaJIT with FFI arrays: a LÖVE game at its fastest.
-- luajit horde.lua BULLETS ENEMIES TICKS
local ffi = require("ffi")
local floor, sqrt, min, max, random = math.floor, math.sqrt, math.min, math.max, math.random
local bullets, enemies, ticks = tonumber(arg[1]), tonumber(arg[2]), tonumber(arg[3])
local DT, CELL, REACH, WARMUP = 1 / 60, 64, 24, 60
local arena = 128 * sqrt(enemies)
local side, homing = floor(arena / CELL) + 4, floor(bullets / 4)
local function reals(n) return ffi.new("double[?]", n) end
local function ints(n) return ffi.new("int32_t[?]", n) end
local bx, by, vx, vy, life = reals(bullets), reals(bullets), reals(bullets), reals(bullets), reals(bullets)
local ex, ey, hp, gx, gy = reals(enemies), reals(enemies), reals(enemies), reals(4 * enemies), reals(4 * enemies)
local target, who, start = ints(bullets), ints(4 * enemies), ints(side * side + 1)
local function cell(v) return floor(v / CELL + 1) end

local function spawn_bullet(i)
  local heading = random() * 2 * math.pi
  bx[i], by[i], life[i] = random() * arena, random() * arena, 3
  vx[i], vy[i] = 600 * math.cos(heading), 600 * math.sin(heading)
end
local function spawn_enemy(e) ex[e], ey[e], hp[e] = random() * arena, random() * arena, 1000 end

local function count(c) start[c] = start[c] + 1 end
local function place(c, e)
  local k = start[c] - 1
  start[c], who[k], gx[k], gy[k] = k, e, ex[e], ey[e]
end
local function stamp(visit, e)
  local x0, x1, y0, y1 = cell(ex[e] - REACH), cell(ex[e] + REACH), cell(ey[e] - REACH), cell(ey[e] + REACH)
  visit(y0 * side + x0, e)
  if x1 > x0 then visit(y0 * side + x1, e) end
  if y1 > y0 then
    visit(y1 * side + x0, e)
    if x1 > x0 then visit(y1 * side + x1, e) end
  end
end
local function build_grid()
  ffi.fill(start, (side * side + 1) * 4)
  for e = 0, enemies - 1 do stamp(count, e) end
  for c = 1, side * side do start[c] = start[c] + start[c - 1] end
  for e = 0, enemies - 1 do stamp(place, e) end
end

local function steer_homing(tick)
  for i = tick % 15, homing - 1, 15 do
    local cx, cy, best = cell(bx[i]), cell(by[i]), math.huge
    for y = max(cy - 4, 0), min(cy + 4, side - 1) do
      for k = start[y * side + max(cx - 4, 0)], start[y * side + min(cx + 5, side)] - 1 do
        local d = (gx[k] - bx[i]) ^ 2 + (gy[k] - by[i]) ^ 2
        if d < best then best, target[i] = d, who[k] end
      end
    end
  end
  for i = 0, homing - 1 do
    local dx, dy = ex[target[i]] - bx[i], ey[target[i]] - by[i]
    local pull = 40 / sqrt(dx * dx + dy * dy + 1)
    local ux, uy = vx[i] + dx * pull, vy[i] + dy * pull
    local scale = 600 / sqrt(ux * ux + uy * uy)
    vx[i], vy[i] = ux * scale, uy * scale
  end
end

local function move_bullets()
  local hits = 0
  for i = 0, bullets - 1 do
    local sx, sy = vx[i] * DT, vy[i] * DT
    local mx, my = bx[i] + sx / 2, by[i] + sy / 2
    local c = cell(my) * side + cell(mx)
    for k = start[c], start[c + 1] - 1 do
      local dx, dy = gx[k] - mx, gy[k] - my
      if dx * dx + dy * dy < REACH * REACH then
        local t = min(max((dx * sx + dy * sy) / (sx * sx + sy * sy), -0.5), 0.5)
        if (dx - t * sx) ^ 2 + (dy - t * sy) ^ 2 < 361 then
          hp[who[k]], life[i], hits = hp[who[k]] - 10, 0, hits + 1
          break
        end
      end
    end
    bx[i], by[i], life[i] = bx[i] + sx, by[i] + sy, life[i] - DT
    if life[i] <= 0 or min(bx[i], by[i]) < 0 or max(bx[i], by[i]) > arena then spawn_bullet(i) end
  end
  return hits
end

local function move_enemies()
  for e = 0, enemies - 1 do
    if hp[e] <= 0 then spawn_enemy(e) end
    local c, px, py = cell(ey[e]) * side + cell(ex[e]), 0, 0
    for k = start[c], min(start[c + 1], start[c] + 8) - 1 do
      local dx, dy = ex[e] - gx[k], ey[e] - gy[k]
      local push = max(28 / sqrt(dx * dx + dy * dy + 1e-3) - 1, 0) * 0.25
      px, py = px + dx * push, py + dy * push
    end
    local dx, dy = arena / 2 - ex[e], arena / 2 - ey[e]
    local step = 80 * DT / sqrt(dx * dx + dy * dy + 1)
    ex[e], ey[e] = min(max(ex[e] + dx * step + px, 0), arena), min(max(ey[e] + dy * step + py, 0), arena)
  end
end

for e = 0, enemies - 1 do spawn_enemy(e); hp[e] = hp[e] * random() end
for i = 0, bullets - 1 do spawn_bullet(i); life[i], target[i] = life[i] * random(), i % enemies end
local times, hits = {}, 0
for tick = 0, WARMUP + ticks - 1 do
  local began = os.clock()
  build_grid()
  steer_homing(tick)
  local landed = move_bullets()
  move_enemies()
  if tick >= WARMUP then times[#times + 1], hits = (os.clock() - began) * 1000, hits + landed end
end
table.sort(times)
print(('{"peer": "luajit", "tick_ms": %.4f, "hits_per_tick": %.1f}'):format(times[floor(ticks / 2) + 1], hits / ticks))
