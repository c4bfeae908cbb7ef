-- Sliding log. Arguments per window: limit, window. Reply: wait, permits in the window, 0.
--
-- A key is a list of 'stamp total permits', oldest first. The total runs on modulo 2^32, so the
-- permits between two entries are one subtraction, and no call walks the log.
local ENTRY, WRAP = '^(%d+) (%d+) (%d+)$', 4294967296

-- The first index after `low` whose entry passes the test, as the last one must; and that entry.
-- Gallops and then bisects, since the answer is usually next door.
local function search(key, low, passes)
  local step, high, found = 1, nil, nil
  while not high or high - low > 1 do
    local index = high and math.floor((low + high) / 2) or low + step
    local entry = call('LINDEX', key, format('%.0f', index))
    if not entry or passes(parse(entry, ENTRY)) then
      high, found = index, entry
    else
      low, step = index, step * 2
    end
  end
  return high, parse(found, ENTRY)
end

for i = 1, #KEYS do
  local key, limit, window = KEYS[i], ARGV[2 * i] + 0, ARGV[2 * i + 1] + 0
  local wait, used, expired, newest, total = 0, 0, 0, 0, 0
  local last = call('LINDEX', key, '-1')
  if last then
    newest, total = parse(last, ENTRY)
    -- A clock that has stepped back stands still until it catches up.
    local edge = (newest > now and newest or now) - window
    if newest <= edge then
      expired = -1
    else
      local stamp, upTo, weight = parse(call('LINDEX', key, '0'), ENTRY)
      if stamp <= edge then
        expired, stamp, upTo, weight = search(key, 0, function(at) return at > edge end)
      end
      local base = upTo - weight
      used = (total - base) % WRAP
      local excess = used + (permits > 0 and permits or 1) - limit
      if excess > 0 then
        if excess > weight then
          stamp = select(2, search(key, expired, function(_, sum) return (sum - base) % WRAP >= excess end))
        end
        wait, fits = stamp + window - now, false
      end
    end
  end
  reply[3 * i - 2], reply[3 * i - 1], reply[3 * i] = wait, used, 0
  state[i] = {window, expired, newest, total}
end

for i = 1, #KEYS do
  local key, window, expired, newest, total = KEYS[i], unpack(state[i])
  if fits then
    local stamp = newest > now and newest or now
    call('RPUSH', key, format('%.0f %.0f %s', stamp, (total + permits) % WRAP, ARGV[1]))
    if expired ~= 0 then call('LTRIM', key, format('%.0f', expired), '-1') end
    call('PEXPIRE', key, ttl(stamp + window))
  elseif newest > 0 then
    keepExpiring(key, newest + window)
  end
end
return reply
