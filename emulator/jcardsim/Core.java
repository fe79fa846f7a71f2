package ibecard.vendor;

/** The vendor's package in jCardSim: JNI, through core_jni.c. card/javacard/ has the contracts. */
public final class Core {
    public static final short APDU_BYTES = 261;

    private Core() {}

    public static native void reset();

    public static native short process(byte[] apdu, short length);
}
