-- The fixed window's storage.
--
-- A key is a string of (end, count). The stored end closes the window; the expiry only tidies up.
local ends, counts = {}, {}
for i = 1, stored do
  local value = call('GET', keys[i])
  ends[i], counts[i] = 0, 0
  if value then
    if #value ~= 12 then error(FOREIGN) end
    local closes, count = unpacked('>dI4', value)
    ends[i], counts[i] = closes, closes > now and count or 0
  end
end

-- Debts and other plans can count beyond 2^32. The count then stays there, which is more than any limit.
local function charge(i, count)
  if ends[i] <= now then ends[i] = now + args[2 + i] end
  count = math.max(0, math.min(counts[i] + count, 4294967295))
  call('SET', keys[i], pack('>dI4', ends[i], count), 'PX', ttl(ends[i] - now))
end

