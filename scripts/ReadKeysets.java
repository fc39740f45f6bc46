// Does with Tink for Java what read_keysets.py does, which gives the arguments and the output.

import com.google.crypto.tink.Aead;
import com.google.crypto.tink.InsecureSecretKeyAccess;
import com.google.crypto.tink.KeysetHandle;
import com.google.crypto.tink.RegistryConfiguration;
import com.google.crypto.tink.TinkJsonProtoKeysetFormat;
import com.google.crypto.tink.aead.AeadConfig;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.Provider;
import java.security.Security;
import java.util.HexFormat;

@SuppressWarnings("deprecation")
class ReadKeysets {
    public static void main(String[] arguments) throws Exception {
        if (Boolean.getBoolean("conscrypt")) {
            Security.addProvider((Provider) Class.forName("org.conscrypt.Conscrypt").getMethod("newProvider").invoke(null));
        }
        AeadConfig.register();
        byte[] row = HexFormat.of().parseHex(arguments[0]);
        byte[] context = arguments[1].getBytes(StandardCharsets.UTF_8);
        for (int file = 2; file < arguments.length; file++) {
            String text = Files.readString(Path.of(arguments[file]));
            KeysetHandle keyset = TinkJsonProtoKeysetFormat.parseKeyset(text, InsecureSecretKeyAccess.get());
            Aead keys = keyset.getPrimitive(RegistryConfiguration.get(), Aead.class);
            keys.decrypt(keys.encrypt(row, context), context);
            for (int index = 0; index < keyset.size(); index++) {
                KeysetHandle.Entry key = keyset.getAt(index);
                System.out.println(key.getId() + " " + key.getStatus() + (key.isPrimary() ? " primary" : ""));
            }
            try {
                System.out.println(new String(keys.decrypt(row, context), StandardCharsets.UTF_8));
            } catch (GeneralSecurityException refusal) {
                System.out.println("-");
            }
        }
    }
}
