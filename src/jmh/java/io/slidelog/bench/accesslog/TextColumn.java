package io.slidelog.bench.accesslog;

/** One field of every line, such as its path. Each distinct text is stored once, and a line takes four bytes. */
final class TextColumn {
    private final TextTable texts;
    private final int maxChars;

    /** A text's number plus one, or zero for none. */
    private final IntPages numbers = new IntPages();

    private boolean whole = true;

    TextColumn(long room, int maxChars) {
        texts = new TextTable(room);
        this.maxChars = maxChars;
    }

    void set(int line, String text) {
        if (!text.isEmpty()) {
            int number = texts.number(text.length() > maxChars ? text.substring(0, maxChars) : text);
            whole &= number != TextTable.FULL;
            numbers.set(line, number + 1);
        }
    }

    /** Equal texts have equal numbers. Zero if the line had none, or there was no room for it. */
    int number(int line) {
        return numbers.get(line);
    }

    String text(int number) {
        return number == 0 ? "" : texts.name(number - 1);
    }

    boolean isEmpty() {
        return texts.size() == 0;
    }

    /** Whether there was room for every text. */
    boolean isWhole() {
        return whole;
    }
}
