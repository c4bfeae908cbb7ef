package io.slidelog;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The exact rule as it is written: keep every admission, and add up those in (now − window, now]. */
public class ReferenceLog extends Reference {
    /** A refund is an admission of less than nothing, beside the one that it corrects. */
    private record Admission(long at, int permits) {}

    private final Map<Long, List<Admission>> admissions = new HashMap<>();

    public ReferenceLog(List<Limit> limits) {
        super(limits);
    }

    long countsFrom(long at, Limit limit) {
        return at;
    }

    @Override
    long available(long key, Limit limit, long now) {
        long left = limit.permits();
        List<Admission> log = admissions.getOrDefault(key, List.of());
        for (int i = log.size() - 1;
                i >= 0
                        && now - countsFrom(log.get(i).at(), limit)
                                < limit.window().toNanos();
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
    void refund(long key, long at, int permits) {
        List<Admission> log = admissions.get(key);
        int place = log.stream().map(Admission::at).toList().indexOf(at);
        if (place >= 0) {
            log.add(place, new Admission(at, -permits));
        }
    }

    @Override
    void forgetUpTo(long time) {
        admissions.values().forEach(log -> log.removeIf(admission -> admission.at() - time <= 0));
    }

    @Override
    public void reset(long key) {
        admissions.remove(key);
    }
}
