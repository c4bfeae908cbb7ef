package io.slidelog.upstream;

import io.slidelog.Limit;
import io.slidelog.upstream.Announcement.Policy;
import io.slidelog.upstream.Announcement.Usage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the two families of limit headers. One bad member voids its whole header, and no other. */
final class LimitHeaders {
    private static final int MOST_MEMBERS = 16;
    private static final long LONGEST_WINDOW_SECONDS = Duration.ofDays(31).toSeconds();

    private static final Pattern PAIR = Pattern.compile("\\s*(\\d{1,15})\\s*:\\s*(\\d{1,15})\\s*");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,15}");

    // The part of RFC 9651 that these fields use: a list of strings or tokens, each with parameters.
    private static final String STRING = "\"(?:[^\"\\\\]++|\\\\[\"\\\\])*+\"";
    private static final Pattern NAME = Pattern.compile("\\s*(" + STRING + "|[A-Za-z*][\\w!#$%&'*+.^`|~:/-]*+)");
    private static final Pattern PARAMETER =
            Pattern.compile("\\s*;\\s*([a-z*][a-z0-9_.*-]*+)(?:=(%?" + STRING + "|[^\\s;,\"]++))?");
    private static final Pattern SEPARATOR = Pattern.compile("\\s*(?:,(?=\\s*\\S)|\\z)");

    private static final long ABSENT = -1;
    private static final long MALFORMED = -2;

    private LimitHeaders() {}

    /** Reads {@code 100:1,1000:10} and its counts, which pair up by their seconds. */
    static Announcement pairs(String limits, String counts) {
        List<Policy> policies = new ArrayList<>();
        bySeconds(limits, 1, Math::min)
                .forEach((seconds, calls) -> policies.add(policy(":" + seconds, calls, seconds)));
        List<Usage> usages = new ArrayList<>();
        bySeconds(counts, 0, Math::max)
                .forEach((seconds, used) -> usages.add(new Usage(":" + seconds, used, false, 0)));
        return new Announcement(policies, usages);
    }

    private static Map<Long, Long> bySeconds(String header, long least, BinaryOperator<Long> stricter) {
        Map<Long, Long> found = new TreeMap<>();
        for (String member : header.split(",", -1)) {
            Matcher pair = PAIR.matcher(member);
            if (!pair.matches()) {
                return Map.of();
            }
            long amount = Long.parseLong(pair.group(1));
            long seconds = Long.parseLong(pair.group(2));
            if (amount < least || !isWindow(seconds)) {
                return Map.of();
            }
            found.merge(seconds, amount, stricter);
        }
        return found.size() <= MOST_MEMBERS ? found : Map.of();
    }

    /** Reads {@code RateLimit-Policy} and {@code RateLimit}, the latter with r and t (draft 10) or a and w (12). */
    static Announcement draft(String policyHeader, String usageHeader) {
        List<Member> members = members(policyHeader);
        Set<String> otherUnits = new HashSet<>();
        for (Member member : members) {
            if (!unquote(member.parameters.getOrDefault("qu", "requests")).equals("requests")) {
                otherUnits.add(member.name);
            }
        }
        List<Usage> usages = usages(members(usageHeader)).stream()
                .filter(usage -> !otherUnits.contains(usage.name()))
                .toList();
        return new Announcement(policies(members, otherUnits), usages);
    }

    private static List<Policy> policies(List<Member> members, Set<String> skipped) {
        List<Policy> policies = new ArrayList<>();
        for (Member member : members) {
            if (skipped.contains(member.name)) {
                continue;
            }
            long quota = member.number("q");
            long seconds = member.number("w");
            if (quota < 1 || (seconds != ABSENT && !isWindow(seconds))) {
                return List.of();
            }
            if (seconds != ABSENT) {
                policies.add(policy(member.name, quota, seconds));
            }
        }
        return policies;
    }

    private static List<Usage> usages(List<Member> members) {
        List<Usage> usages = new ArrayList<>();
        for (Member member : members) {
            boolean draft10 = member.parameters.containsKey("r");
            long left = member.number(draft10 ? "r" : "a");
            long seconds = member.number(draft10 ? "t" : "w");
            if (left < 0 || seconds == MALFORMED) {
                return List.of();
            }
            usages.add(new Usage(member.name, left, true, RetryAfter.bounded(Duration.ofSeconds(seconds))));
        }
        return usages;
    }

    private static List<Member> members(String header) {
        List<Member> members = new ArrayList<>();
        Set<String> names = new HashSet<>();
        Matcher cursor = NAME.matcher(header);
        int end = header.length();
        int at = 0;
        while (at < end) {
            if (members.size() == MOST_MEMBERS
                    || !cursor.usePattern(NAME).region(at, end).lookingAt()) {
                return List.of();
            }
            Member member = new Member(unquote(cursor.group(1)), new HashMap<>());
            at = cursor.end();
            while (cursor.usePattern(PARAMETER).region(at, end).lookingAt()) {
                member.parameters.put(cursor.group(1), cursor.group(2) == null ? "?1" : cursor.group(2));
                at = cursor.end();
            }
            if (!names.add(member.name)
                    || !cursor.usePattern(SEPARATOR).region(at, end).lookingAt()) {
                return List.of();
            }
            at = cursor.end();
            members.add(member);
        }
        return members;
    }

    private static String unquote(String text) {
        return text.startsWith("\"") ? text.substring(1, text.length() - 1) : text;
    }

    private static boolean isWindow(long seconds) {
        return seconds >= 1 && seconds <= LONGEST_WINDOW_SECONDS;
    }

    private static Policy policy(String name, long permits, long seconds) {
        return new Policy(name, new Limit(Math.min(permits, Integer.MAX_VALUE), Duration.ofSeconds(seconds)));
    }

    private record Member(String name, Map<String, String> parameters) {
        long number(String key) {
            String value = parameters.get(key);
            if (value == null) {
                return ABSENT;
            }
            return NUMBER.matcher(value).matches() ? Long.parseLong(value) : MALFORMED;
        }
    }
}
