-- Fixed window. Arguments per window: limit, window. Reply: wait, permits in the window, 0.
--
-- A key is a string of (end, count). The stored end closes the window; the expiry only tidies up.
for i = 1, #keys do
  local wait, ends, count = 0, 0, 0
  local stored = call('GET', keys[i])
  if stored then
    if #stored ~= 12 then error(FOREIGN) end
    ends, count = unpacked('>dI4', stored)
    if ends <= now then count = 0 end
    if count + (permits > 0 and permits or 1) > args[2 * i] + 0 then wait, fits = ends - now, false end
  end
  reply[3 * i - 2], reply[3 * i - 1], reply[3 * i] = wait, count, 0
  state[i] = ends
end

for i = 1, #keys do
  local ends = state[i]
  if fits then
    if ends <= now then ends = now + args[2 * i + 1] end
    call('SET', keys[i], pack('>dI4', ends, reply[3 * i - 1] + permits), 'PX', ttl(ends - now))
  elseif ends > 0 then
    keepExpiring(keys[i], ends - now)
  end
end
return reply
