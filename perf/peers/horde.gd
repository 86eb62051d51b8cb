# The horde workload (see docs/performance.md) in typed GDScript on flat arrays, with no nodes.
# godot3-server -s horde.gd BULLETS ENEMIES TICKS
extends SceneTree

const DT := 1.0 / 60.0
const CELL := 64.0
const REACH := 24.0
const WARMUP := 60

var bullets: int
var enemies: int
var arena: float
var side: int
var pos := []
var vel := []
var life := []
var target := []
var foe := []
var hp := []
var grid := {}


func _init() -> void:
	var args := OS.get_cmdline_args()
	bullets = int(args[args.size() - 3])
	enemies = int(args[args.size() - 2])
	var ticks := int(args[args.size() - 1])
	arena = 128.0 * sqrt(enemies)
	side = int(arena / CELL) + 4
	for column in [pos, vel, life, target]:
		column.resize(bullets)
	for column in [foe, hp]:
		column.resize(enemies)
	for e in enemies:
		spawn_enemy(e)
		hp[e] *= randf()
	for i in bullets:
		spawn_bullet(i)
		life[i] *= randf()
		target[i] = i % enemies
	var times := []
	var hits := 0.0
	for tick in WARMUP + ticks:
		var began := OS.get_ticks_usec()
		build_grid()
		steer_homing(tick)
		var landed := move_bullets()
		move_enemies()
		if tick >= WARMUP:
			times.append((OS.get_ticks_usec() - began) / 1000.0)
			hits += landed
	times.sort()
	print(to_json({"peer": "gdscript", "tick_ms": times[ticks / 2], "hits_per_tick": hits / ticks}))
	quit()


func spawn_bullet(i: int) -> void:
	pos[i] = Vector2(randf(), randf()) * arena
	vel[i] = Vector2(600, 0).rotated(randf() * TAU)
	life[i] = 3.0


func spawn_enemy(e: int) -> void:
	foe[e] = Vector2(randf(), randf()) * arena
	hp[e] = 1000.0


func build_grid() -> void:
	grid.clear()
	for e in enemies:
		var p: Vector2 = foe[e]
		for y in range(int((p.y - REACH) / CELL + 1), int((p.y + REACH) / CELL + 2)):
			for x in range(int((p.x - REACH) / CELL + 1), int((p.x + REACH) / CELL + 2)):
				var c: int = y * side + x
				if grid.has(c):
					grid[c].append(e)
				else:
					grid[c] = [e]


func steer_homing(tick: int) -> void:
	for i in range(tick % 15, bullets / 4, 15):
		var p: Vector2 = pos[i]
		var best := INF
		var centre := int(p.y / CELL + 1) * side + int(p.x / CELL + 1)
		for y in range(-4, 5):
			for c in range(centre + y * side - 4, centre + y * side + 5):
				if grid.has(c):
					for e in grid[c]:
						var d := p.distance_squared_to(foe[e])
						if d < best:
							best = d
							target[i] = e
	for i in bullets / 4:
		vel[i] = (vel[i] + pos[i].direction_to(foe[target[i]]) * 40.0).normalized() * 600.0


func move_bullets() -> int:
	var hits := 0
	var bounds := Rect2(0, 0, arena, arena)
	for i in bullets:
		var from: Vector2 = pos[i]
		var to: Vector2 = from + vel[i] * DT
		var mid := (from + to) * 0.5
		var c := int(mid.y / CELL + 1) * side + int(mid.x / CELL + 1)
		if grid.has(c):
			for e in grid[c]:
				var p: Vector2 = foe[e]
				if mid.distance_squared_to(p) < REACH * REACH:
					if Geometry.get_closest_point_to_segment_2d(p, from, to).distance_squared_to(p) < 361.0:
						hp[e] -= 10.0
						life[i] = 0.0
						hits += 1
						break
		pos[i] = to
		life[i] -= DT
		if life[i] <= 0.0 or not bounds.has_point(to):
			spawn_bullet(i)
	return hits


func move_enemies() -> void:
	var player := Vector2(arena, arena) / 2.0
	for e in enemies:
		if hp[e] <= 0.0:
			spawn_enemy(e)
		var p: Vector2 = foe[e]
		var step := p.direction_to(player) * 80.0 * DT
		var seen := 0
		for other in grid.get(int(p.y / CELL + 1) * side + int(p.x / CELL + 1), []):
			var away: Vector2 = p - foe[other]
			step += away * max(28.0 / (away.length() + 0.03) - 1.0, 0.0) * 0.25
			seen += 1
			if seen == 8:
				break
		foe[e] = Vector2(clamp(p.x + step.x, 0, arena), clamp(p.y + step.y, 0, arena))
