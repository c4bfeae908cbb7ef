-- What the sliding log and the fixed window have in common.
--
-- ARGV[2] is the number of stored windows. Then comes, for each, the microseconds for which it keeps a
-- charge. The script's own arguments start at `rest`. A hold, a settle and a reset have one more key, which
-- says when the client was last reset. A hold that saw another value there is void.
local stored = args[2] + 0
local rest = 3 + stored
local lastReset = keys[stored + 1] and call('GET', keys[stored + 1])
if lastReset and #lastReset ~= 8 then error(FOREIGN) end
lastReset = lastReset and unpacked('>d', lastReset) or 0
reply[2] = lastReset

