-- Forgets a client, and voids its holds. The mark must differ from the last one even if the clock stands
-- still. It outlives the longest window by an hour, since a hold can be settled after its charge has expired.
call('DEL', unpack(keys))
call('SET', keys[stored + 1], pack('>d', math.max(now, lastReset + 1)), 'PX', ttl(args[3] + 3600000000))
return {1}
