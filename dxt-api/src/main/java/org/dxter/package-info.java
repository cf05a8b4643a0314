/**
 * The public API of dxter. Start from {@link org.dxter.Dxter}.
 *
 * <p>Everything under {@code org.dxter.internal} may change without notice.
 */
package org.dxter;
