-- Makes a hold's charge ARGV[1] permits. Arguments: the permits held, and the two numbers of the receipt.
-- A refund goes only to the window that was charged, while it is open.
local held, heldAt = args[rest] + 0, args[rest + 1] + 0
if lastReset ~= 0 and lastReset ~= args[rest + 2] + 0 then return {1} end
for i = 1, stored do
  if permits > held or (ends[i] > now and ends[i] - args[2 + i] <= heldAt) then charge(i, permits - held) end
end
return {1}
