package io.slidelog.bench.replay;

/** One thing that was tried on a log, and what came of it. */
sealed interface ReplayTrial permits LimitTrial, RuleTrial {
    Refusals refusals();

    /** What follows "refused" in a terminal: "at 10/60s", "by rule api". */
    String typed();

    /** The same for a page: "at 10 a minute". */
    String spoken();
}
