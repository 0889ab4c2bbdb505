-- 6. EXPLAIN shows the lake snapshot and the log offsets that a statement pins.
-- This lake takes no table with a primary key, so "vehicles" is in Fluss alone.
EXPLAIN SELECT cause FROM takeovers WHERE segment = 'junction-17';

-- 7. Three modes. 'required' reads lake and tail together, or fails.
SELECT /*+ SET_VAR(fluss.union_read.mode = 'required') */ software, COUNT(*) AS takeovers
FROM takeovers GROUP BY software ORDER BY software;

-- 'disabled' reads Fluss alone, which here still holds everything.
SELECT /*+ SET_VAR(fluss.union_read.mode = 'disabled') */ software, COUNT(*) AS takeovers
FROM takeovers GROUP BY software ORDER BY software;

-- 'auto', the default, reads both once the lake has a snapshot.
SELECT /*+ SET_VAR(fluss.union_read.mode = 'auto') */ software, COUNT(*) AS takeovers
FROM takeovers GROUP BY software ORDER BY software;
