package io.slidelog.internal.table;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Field handles for static initialisers. */
final class Handles {
    private Handles() {}

    static VarHandle of(MethodHandles.Lookup owner, String field, Class<?> type) {
        try {
            return owner.findVarHandle(owner.lookupClass(), field, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(field, e);
        }
    }
}
