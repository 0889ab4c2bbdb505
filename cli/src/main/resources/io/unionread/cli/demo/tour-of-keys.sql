-- With a primary key the parts do not add up: the tail replaces and deletes rows of the lake.
SELECT l.vehicle_id, l.software AS in_lake, v.software AS now, v.status
FROM vehicles$lake l LEFT JOIN vehicles v ON v.vehicle_id = l.vehicle_id
WHERE l.vehicle_id IN (3, 4, 12, 20) ORDER BY l.vehicle_id;

-- 6. EXPLAIN shows the lake snapshot and the log offsets that a statement pins.
EXPLAIN SELECT vehicle_id, status FROM vehicles;

-- 7. Three modes. 'required' reads lake and tail together, or fails.
SELECT /*+ SET_VAR(fluss.union_read.mode = 'required') */ software, COUNT(*) AS cars
FROM vehicles GROUP BY software ORDER BY software;

-- 'disabled' reads Fluss alone, which here still holds everything.
SELECT /*+ SET_VAR(fluss.union_read.mode = 'disabled') */ software, COUNT(*) AS cars
FROM vehicles GROUP BY software ORDER BY software;

-- 'auto', the default, reads both, and falls back to Fluss alone where a union could not be exact.
SELECT /*+ SET_VAR(fluss.union_read.mode = 'auto') */ software, COUNT(*) AS cars
FROM vehicles GROUP BY software ORDER BY software;
