-- Fixed window. Arguments per window: limit, window. Reply: wait, permits in the window, 0.
--
-- A key is the string 'end count'. The stored end closes the window; the expiry only tidies up.
for i = 1, #KEYS do
  local wait, ends, count = 0, 0, 0
  local stored = call('GET', KEYS[i])
  if stored then
    ends, count = parse(stored, '^(%d+) (%d+)$')
    if ends <= now then count = 0 end
    if count + (permits > 0 and permits or 1) > ARGV[2 * i] + 0 then wait, fits = ends - now, false end
  end
  reply[3 * i - 2], reply[3 * i - 1], reply[3 * i] = wait, count, 0
  state[i] = ends
end

for i = 1, #KEYS do
  local ends = state[i]
  if fits then
    if ends <= now then ends = now + ARGV[2 * i + 1] end
    call('SET', KEYS[i], format('%.0f %.0f', ends, reply[3 * i - 1] + permits), 'PX', ttl(ends))
  elseif ends > 0 then
    keepExpiring(KEYS[i], ends)
  end
end
return reply
