-- The sliding log's storage.
--
-- A key is a list of (stamp, total, permits), oldest first. The total runs on modulo 2^32, so the
-- permits between two entries are one subtraction, and no decision walks the log. A list can judge any
-- window up to the time for which it keeps a charge.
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

-- Reads both ends of every list, and says what time it is: a clock that has stepped back stands still
-- until it catches up.
local function open()
  local logs, at = {}, now
  for i = 1, stored do
    -- In steady traffic one entry expires per call, so the oldest live one is nearly always among these.
    local head, newest, total = call('LRANGE', keys[i], '0', '3'), 0, 0
    if head[1] then
      local last = head[4] and call('LINDEX', keys[i], '-1') or head[#head]
      if #last ~= 16 then error(FOREIGN) end
      newest, total = unpacked(ENTRY, last)
      if newest > at then at = newest end
    end
    logs[i] = {key = keys[i], kept = args[2 + i] + 0, head = head, newest = newest, total = total}
  end
  return logs, at
end

-- The oldest entry after `edge`: its index, the total before it, its stamp and its permits. With none,
-- the index is -1.
local function oldestAfter(log, edge)
  local head = log.head
  if not head[1] or log.newest <= edge then return -1, log.total end
  local index, stamp, upTo, weight = 0, unpacked(ENTRY, head[1])
  while stamp <= edge and index < 3 do
    index = index + 1
    stamp, upTo, weight = unpacked(ENTRY, head[index + 1])
  end
  if stamp <= edge then
    index, stamp, upTo, weight = search(log.key, index, function(at) return at > edge end)
  end
  return index, upTo - weight, stamp, weight
end

-- The entry, from `index` on, with which `count` permits have been spent since the total was `base`.
local function reaching(key, index, base, count)
  return search(key, index - 1, function(_, sum) return (sum - base) % WRAP >= count end)
end

-- Appends a charge and drops what has expired. A caller that has just found the oldest entry to keep
-- has left its index and base in the log.
local function charge(log, at, count)
  local key, kept, total, first, base = log.key, log.kept, log.total, log.first, log.base
  if not first then first, base = oldestAfter(log, at - kept) end
  -- Debts and other plans can fill a list beyond 2^32 permits. Then the oldest go early, which still
  -- leaves more than any limit.
  local overflow = (total - base) % WRAP + count - (WRAP - 1)
  if overflow > 0 then first = reaching(key, first, base, overflow) + 1 end
  call('RPUSH', key, pack(ENTRY, at, (total + count) % WRAP, count))
  if log.head[1] and first ~= 0 then call('LTRIM', key, format('%d', first), '-1') end
  call('PEXPIRE', key, ttl(at + kept - now))
end

