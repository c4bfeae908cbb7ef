-- One step of a walk over a server's keys, which makes a limiter's keys last for a window that has grown.
-- KEYS[1] only leads the script to its server.
-- Arguments: the cursor, the pattern of the keys, and the milliseconds. Reply: the next cursor, 0 at the end.
local step = redis.call('SCAN', ARGV[1], 'MATCH', ARGV[2], 'COUNT', '500')
for _, key in ipairs(step[2]) do
  if redis.call('PTTL', key) < ARGV[3] + 0 then redis.call('PEXPIRE', key, ARGV[3]) end
end
return {step[1] + 0}
