package io.slidelog.bench.plan;

import static io.slidelog.bench.results.Cell.Call.DECIDE;
import static io.slidelog.bench.results.Cell.Call.HOLD;
import static io.slidelog.bench.results.Cell.Call.WEIGHTED;

import io.slidelog.bench.results.Cell.Call;
import io.slidelog.bench.results.Cell.KeyType;
import io.slidelog.bench.workload.Workload;
import java.util.ArrayList;
import java.util.List;

/** What the contenders are asked: a call, on keys of a type, that come as in a workload. */
public record Question(Workload workload, Call call, KeyType keyType) {
    /** What a running service asks. */
    static final Question SERVICE = new Question(Workload.WEB, DECIDE, KeyType.STRING);

    /** With {@code tryAcquire} on {@code long} keys. */
    public static Question plain(Workload workload) {
        return new Question(workload, Call.TRY, KeyType.LONG);
    }

    /** What a preset asks unless flags say otherwise, with the headline first. */
    public static List<Question> of(Preset preset) {
        List<Question> questions = new ArrayList<>(List.of(
                plain(Workload.UNIFORM),
                SERVICE,
                plain(Workload.REGULARS),
                new Question(Workload.REGULARS, WEIGHTED, KeyType.LONG),
                plain(Workload.STEADY),
                plain(Workload.HOT_OPEN),
                plain(Workload.FLOOD)));
        if (preset != Preset.STANDARD) {
            questions.addAll(List.of(
                    plain(Workload.ZIPF),
                    plain(Workload.HOT),
                    plain(Workload.CHURN),
                    plain(Workload.PRESIZED),
                    plain(Workload.RETURNING),
                    plain(Workload.WEB),
                    new Question(Workload.REGULARS, DECIDE, KeyType.LONG),
                    new Question(Workload.WEB, DECIDE, KeyType.LONG),
                    new Question(Workload.STEADY, DECIDE, KeyType.LONG),
                    new Question(Workload.REGULARS, HOLD, KeyType.LONG)));
        }
        return questions;
    }

    /** Every workload with every call and key type. */
    public static List<Question> all(List<Workload> workloads, List<Call> calls, List<KeyType> keyTypes) {
        List<Question> questions = new ArrayList<>();
        for (Workload workload : workloads) {
            for (Call call : calls) {
                keyTypes.forEach(keyType -> questions.add(new Question(workload, call, keyType)));
            }
        }
        return questions;
    }
}
