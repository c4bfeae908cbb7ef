-- Arguments per judged window: the number of its key, limit, window. Reply: wait, permits in the window, 0.
for arg = rest, #args, 3 do
  local i, wait = args[arg] + 0, 0
  if counts[i] + (permits > 0 and permits or 1) > args[arg + 1] + 0 then wait, fits = ends[i] - now, false end
  local place = arg - stored
  reply[place], reply[place + 1], reply[place + 2] = wait, counts[i], 0
end

for i = 1, stored do
  if fits then
    charge(i, permits)
  elseif ends[i] > 0 then
    keepExpiring(keys[i], ends[i] - now)
  end
end
if fits then reply[1] = now end
return reply
