package org.dxter.internal.core.rules;

/**
 * Why a rule instance does not apply somewhere.
 *
 * @param progress higher for an instance that came closer to applying
 */
public record Objection(int progress, String reason) {}
