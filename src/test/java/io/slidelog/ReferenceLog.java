package io.slidelog;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The exact rule as it is written: keep every admission, and add up those in (now − window, now]. */
public final class ReferenceLog extends Reference {
    private record Admission(long at, int permits) {}

    private final Map<Long, List<Admission>> admissions = new HashMap<>();

    public ReferenceLog(List<Limit> limits) {
        super(limits);
    }

    @Override
    long available(long key, Limit limit, long now) {
        long left = limit.permits();
        List<Admission> log = admissions.getOrDefault(key, List.of());
        for (int i = log.size() - 1;
                i >= 0 && now - log.get(i).at() < limit.window().toNanos();
                i--) {
            left -= log.get(i).permits();
        }
        return left;
    }

    @Override
    void charge(long key, List<Limit> limits, int permits, long now) {
        admissions.computeIfAbsent(key, unused -> new ArrayList<>()).add(new Admission(now, permits));
    }

    @Override
    public void reset(long key) {
        admissions.remove(key);
    }
}
