-- Makes a hold's charge ARGV[1] permits. Arguments: the permits held, the two numbers of the receipt, and
-- the window that the first key is named for.
--
-- Entries of the same time and permits cannot be told apart, and need not be.
local held, heldAt = args[rest] + 0, args[rest + 1] + 0
if lastReset ~= 0 and lastReset ~= args[rest + 2] + 0 then return {1} end
local logs, at = open()

-- The end of a list, and the hold's place in it if it is still there. Holds are mostly recent.
local function find(log)
  local key, head = log.key, log.head
  if not head[1] or unpacked(ENTRY, head[1]) > heldAt then return end
  local count, tail = 1, nil
  repeat
    count = count * 8
    tail = call('LRANGE', key, format('%d', -count), '-1')
  until #tail < count or unpacked(ENTRY, tail[1]) < heldAt
  for place = #tail, 1, -1 do
    local stamp, _, weight = unpacked(ENTRY, tail[place])
    if stamp == heldAt and weight == held then return tail, place end
  end
end

-- The totals of all later entries include the refund, so they are taken off and put back corrected.
local function refund(log, tail, place)
  local key, entries = log.key, {}
  for i = permits > 0 and place or place + 1, #tail do
    local stamp, total, weight = unpacked(ENTRY, tail[i])
    entries[#entries + 1] = pack(ENTRY, stamp, (total - held + permits) % WRAP, i == place and permits or weight)
  end
  call('LTRIM', key, '0', format('%d', place - #tail - 2))
  for i = 1, #entries, 1000 do
    call('RPUSH', key, unpack(entries, i, math.min(i + 999, #entries)))
  end
  keepExpiring(key, log.newest + log.kept - now)
end

if permits < held then
  for i = 1, stored do
    local tail, place = find(logs[i])
    if tail then refund(logs[i], tail, place) end
  end
-- A reset by release 0.1 leaves no mark, but shows in a charge that is gone before its time.
elseif heldAt <= at - args[rest + 3] or find(logs[1]) then
  for i = 1, stored do charge(logs[i], at, permits - held) end
end
return {1}
