-- Sliding log. Arguments per window: limit, window. Reply: wait, permits in the window, 0.
--
-- A key is a list of (stamp, total, permits), oldest first. The total runs on modulo 2^32, so the
-- permits between two entries are one subtraction, and no call walks the log.
local ENTRY, WRAP = '>dI4I4', 4294967296

-- The first index after `low` whose entry passes the test, as the last one must; and that entry.
-- Gallops and then bisects, since the answer is usually near.
local function search(key, low, passes)
  local step, high, found = 1, nil, nil
  while not high or high - low > 1 do
    local index = high and math.floor((low + high) / 2) or low + step
    local entry = call('LINDEX', key, format('%d', index))
    if not entry or passes(unpacked(ENTRY, entry)) then
      high, found = index, entry
    else
      low, step = index, step * 2
    end
  end
  return high, unpacked(ENTRY, found)
end

for i = 1, #keys do
  local key, window = keys[i], args[2 * i + 1] + 0
  local wait, used, expired, newest, total = 0, 0, 0, 0, 0
  -- In steady traffic one entry expires per call, so the oldest live one is nearly always among these.
  local head = call('LRANGE', key, '0', '3')
  if head[1] then
    local last = head[4] and call('LINDEX', key, '-1') or head[#head]
    if #last ~= 16 then error(FOREIGN) end
    newest, total = unpacked(ENTRY, last)
    -- A clock that has stepped back stands still until it catches up.
    local edge = (newest > now and newest or now) - window
    if newest <= edge then
      expired = -1
    else
      local stamp, upTo, weight = unpacked(ENTRY, head[1])
      while stamp <= edge and expired < 3 do
        expired = expired + 1
        stamp, upTo, weight = unpacked(ENTRY, head[expired + 1])
      end
      if stamp <= edge then
        expired, stamp, upTo, weight = search(key, expired, function(at) return at > edge end)
      end
      local base = upTo - weight
      used = (total - base) % WRAP
      local excess = used + (permits > 0 and permits or 1) - args[2 * i]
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

for i = 1, #keys do
  local key, window, expired, newest, total = keys[i], unpack(state[i])
  if fits then
    local stamp = newest > now and newest or now
    call('RPUSH', key, pack(ENTRY, stamp, (total + permits) % WRAP, permits))
    if expired ~= 0 then call('LTRIM', key, format('%d', expired), '-1') end
    call('PEXPIRE', key, ttl(stamp + window - now))
  elseif newest > 0 then
    keepExpiring(key, newest + window - now)
  end
end
return reply
