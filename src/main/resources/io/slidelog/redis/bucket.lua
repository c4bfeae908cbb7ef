-- Token bucket. Arguments per window: ticks per microsecond, then the refill time of the permits and
-- that of a burst, each as microseconds and ticks. Reply: wait, and the debt as microseconds and ticks.
--
-- A key is the string 'full ticks charged': when the bucket is full again, and when it was last
-- charged. The client has done the multiplying, which 2^53 would not hold; this only adds and compares.
for i = 1, #KEYS do
  local arg = 5 * i - 3
  local perMicro = ARGV[arg] + 0
  local at, full, ticks = now, now, 0
  local stored = call('GET', KEYS[i])
  if stored then
    full, ticks, at = parse(stored, '^(%d+) (%d+) (%d+)$')
    -- A clock that has stepped back stands still until it catches up.
    if at < now then at = now end
    -- A limiter of another rate wrote finer ticks.
    if ticks >= perMicro then full, ticks = full + 1, 0 end
    if full < at then full, ticks = at, 0 end
  end
  local after, afterTicks = full + ARGV[arg + 1], ticks + ARGV[arg + 2]
  if afterTicks >= perMicro then after, afterTicks = after + 1, afterTicks - perMicro end
  local ready = after - ARGV[arg + 3] + (afterTicks > ARGV[arg + 4] + 0 and 1 or 0)
  local wait = 0
  if ready > at then wait, fits = ready - now, false end
  reply[3 * i - 2], reply[3 * i - 1], reply[3 * i] = wait, full - at, ticks
  state[i] = {after, afterTicks, at, stored and full}
end

for i = 1, #KEYS do
  local after, afterTicks, at, full = unpack(state[i])
  if fits then
    call('SET', KEYS[i], format('%.0f %.0f %.0f', after, afterTicks, at), 'PX', ttl(after))
  elseif full then
    keepExpiring(KEYS[i], full)
  end
end
return reply
