-- Arguments per judged window: the number of its key, limit, window. Reply: wait, permits in the window, 0.
local logs, at = open()
for arg = rest, #args, 3 do
  local log, window = logs[args[arg] + 0], args[arg + 2] + 0
  local index, base, stamp, weight = oldestAfter(log, at - window)
  if window == log.kept then log.first, log.base = index, base end
  local wait, used = 0, (log.total - base) % WRAP
  local excess = used + (permits > 0 and permits or 1) - args[arg + 1]
  if excess > 0 then
    if excess > weight then stamp = select(2, reaching(log.key, index + 1, base, excess)) end
    wait, fits = stamp + window - now, false
  end
  local place = arg - stored
  reply[place], reply[place + 1], reply[place + 2] = wait, used, 0
end

for i = 1, stored do
  local log = logs[i]
  if fits then
    charge(log, at, permits)
  elseif log.newest > 0 then
    keepExpiring(log.key, log.newest + log.kept - now)
  end
end
if fits then reply[1] = at end
return reply
