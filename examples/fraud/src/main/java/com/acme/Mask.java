package com.acme;

/** A scalar function, which needs nothing from Millrace: hides all but the end of a card's number. */
public class Mask {
    private static final int SHOWN = 4;

    public String eval(String card) {
        if (card == null) {
            return null;
        }
        int hidden = Math.max(0, card.length() - SHOWN);
        return "*".repeat(hidden) + card.substring(hidden);
    }
}
