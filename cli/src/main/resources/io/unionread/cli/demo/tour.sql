-- A fleet of self-driving cars is on a road test. All of its data is generated.
-- Weeks of history are in the ${lake} lake. The last half hour is only in the Fluss log.
-- A table's plain name reads both, each row once.
SELECT COUNT(*) AS passes, MIN(event_time) AS first_pass, MAX(event_time) AS last_pass FROM passes;

-- 1. Where did safety drivers have to take over in the last half hour?
SELECT segment, COUNT(*) AS takeovers
FROM takeovers
WHERE event_time > NOW() - INTERVAL 30 MINUTE
GROUP BY segment ORDER BY takeovers DESC, segment LIMIT 3;

-- 2. But junction 17 is always busy. Are its takeovers per pass really above the same hour of past weeks?
WITH events AS (
  SELECT TIMESTAMPDIFF(HOUR, event_time, NOW()) AS hours_ago, 1 AS pass, 0 AS takeover
  FROM passes WHERE segment = 'junction-17'
  UNION ALL
  SELECT TIMESTAMPDIFF(HOUR, event_time, NOW()), 0, 1
  FROM takeovers WHERE segment = 'junction-17')
SELECT hours_ago DIV 168 AS weeks_ago, SUM(pass) AS passes, SUM(takeover) AS takeovers,
       ROUND(100 * SUM(takeover) / SUM(pass), 1) AS percent
FROM events WHERE hours_ago % 168 = 0
GROUP BY weeks_ago ORDER BY weeks_ago;

-- 3. They are. What were the cars running at the time, and what went wrong?
SELECT software, cause, COUNT(*) AS takeovers
FROM takeovers
WHERE segment = 'junction-17' AND event_time > NOW() - INTERVAL 1 HOUR
GROUP BY software, cause ORDER BY takeovers DESC, cause LIMIT 3;

-- 4. Release 4.2.0 fails at left turns. To find its cars we also want their models, kept in an internal table.
CREATE DATABASE internal.fleet;

CREATE TABLE internal.fleet.models AS
SELECT 1 AS model_id, 'Heron' AS model UNION ALL SELECT 2, 'Ibis' UNION ALL SELECT 3, 'Stork';

-- Save the cars with their state now. "vehicles" has a primary key, with updates and deletes in its tail.
CREATE TABLE internal.fleet.incident AS
SELECT t.vehicle_id, m.model, COUNT(*) AS takeovers, v.software AS software_now,
       IFNULL(v.status, 'left the fleet') AS status_now
FROM takeovers t
LEFT JOIN vehicles v ON v.vehicle_id = t.vehicle_id
LEFT JOIN internal.fleet.models m ON m.model_id = v.model_id
WHERE t.segment = 'junction-17' AND t.software = '4.2.0'
GROUP BY t.vehicle_id, m.model, v.software, v.status;

SELECT * FROM internal.fleet.incident ORDER BY vehicle_id;

-- 5. The lake alone knows nothing of this. $lake and $log are the two parts of a log table.
SELECT 'takeovers$lake' AS source, COUNT(*) AS takeovers, COUNT(IF(software = '4.2.0', 1, NULL)) AS on_new_release
FROM takeovers$lake
UNION ALL SELECT 'takeovers$log', COUNT(*), COUNT(IF(software = '4.2.0', 1, NULL)) FROM takeovers$log
UNION ALL SELECT 'takeovers', COUNT(*), COUNT(IF(software = '4.2.0', 1, NULL)) FROM takeovers
ORDER BY source DESC;
