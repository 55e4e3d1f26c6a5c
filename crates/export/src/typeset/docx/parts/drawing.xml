<w:p><w:pPr><w:keepNext/><w:spacing w:before="0" w:after="0" w:line="240" w:lineRule="auto"/></w:pPr><w:r><w:drawing><wp:inline>
  <wp:extent {extent}/>
  <wp:docPr id="{id}" name="Drawing {id}"/>
  <a:graphic><a:graphicData uri="http://schemas.microsoft.com/office/word/2010/wordprocessingGroup"><wpg:wgp>
    <wpg:cNvGrpSpPr/>
    <wpg:grpSpPr><a:xfrm><a:off x="0" y="0"/><a:ext {extent}/><a:chOff x="0" y="0"/><a:chExt {extent}/></a:xfrm></wpg:grpSpPr>
    {shapes}
  </wpg:wgp></a:graphicData></a:graphic>
</wp:inline></w:drawing></w:r></w:p>
