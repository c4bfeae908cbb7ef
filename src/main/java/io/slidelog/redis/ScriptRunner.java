package io.slidelog.redis;

import java.util.List;

/** Runs a script at most once, within the time-out. */
interface ScriptRunner extends AutoCloseable {
    /**
     * Returns the script's reply.
     *
     * @param keys at least one, all in one hash slot
     * @throws NoAnswer if there is none, in which case the script ran once or not at all
     */
    List<Long> run(Script script, String[] keys, String[] arguments) throws NoAnswer;

    @Override
    void close();
}
