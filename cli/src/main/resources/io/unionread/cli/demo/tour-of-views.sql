-- 8. A materialised view keeps an answer, and adds the changes since whenever it is read.
CREATE MATERIALIZED VIEW internal.fleet.causes AS
SELECT cause, COUNT(*) AS takeovers FROM takeovers GROUP BY cause;

${takeover}

-- Nothing has refreshed the view, and the very next answer has the new cause.
SELECT * FROM internal.fleet.causes ORDER BY takeovers LIMIT 2;

-- A query need not name the view to use it.
EXPLAIN SELECT COUNT(*) FROM takeovers WHERE cause LIKE 's%';
