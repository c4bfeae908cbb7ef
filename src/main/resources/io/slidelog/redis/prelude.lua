-- The start of every decision script.
--
-- KEYS: one per window. ARGV[1]: the permits to charge; 0 judges one permit and charges none.
-- The reply has three numbers per window: the microseconds to wait (0 if it has room), and two that
-- say what was spent before this call. The script charges every window if no window has to wait.
--
-- Lua's numbers are doubles. All here are whole and below 2^53, so they are exact, but only '%.0f'
-- writes them exactly: '..' keeps 14 digits, and some servers pass round numbers on as 1e+08.
local call, format, match = redis.call, string.format, string.match
local time = call('TIME')
local now = time[1] * 1000000 + time[2]
local permits = ARGV[1] + 0
local fits = permits > 0
local reply, state = {}, {}

-- A time to live that ends just after an instant, so that a key goes only once it is as good as new.
local function ttl(instant)
  return format('%.0f', (instant > now and instant - now or 0) / 1000 + 2)
end

-- A charge always sets the expiry. Without one, restore an expiry that PERSIST or a migration took away.
local function keepExpiring(key, instant)
  if call('PTTL', key) == -1 then call('PEXPIRE', key, ttl(instant)) end
end

local function parse(text, pattern)
  local a, b, c = match(text, pattern)
  if not a then error('the stored value is not in slidelog format 1') end
  return a + 0, b + 0, c and c + 0
end

