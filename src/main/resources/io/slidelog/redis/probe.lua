-- Uses every command that a limiter will, on a key of its own, and leaves nothing behind.
-- ARGV[1] is the limiter's algorithm, or 'clock' for a store that has no limiter.
local call, key = redis.call, KEYS[1]
call('TIME')
if key then
  call('SET', key, '', 'XX')
  call('DEL', key)
  call('GET', key)
  call('PTTL', key)
  call('PEXPIRE', key, '1')
end
if ARGV[1] == 'log' then
  call('LRANGE', key, '0', '0')
  call('LINDEX', key, '0')
  call('LTRIM', key, '0', '0')
  call('RPUSH', key, '')
  call('DEL', key)
end
return {1}
