-- Forgets a client that can have no holds.
redis.call('DEL', unpack(KEYS))
return {1}
